// Nests an intent's blocks under their headings and labels.
import { isInItemOf, type Block } from './blocks.ts';
import { endsInColon, withPlainMarks } from './markdown.ts';
import { topicOf, topicOfBareName, type Topic } from './names.ts';
import { stepOf, isRequirement, openingOf } from './openings.ts';

interface Label {
  block: Block;
  topic: Topic;
  /** What follows the label on its own line, as in "**Acceptance:** It greets." */
  rest?: Block;
}

const MOST_WORDS = 5;
const LONGEST = 120;
const ALL_EMPHASIS = /^[^\p{L}\p{N}*_]*([*_]{1,3})(?:(?!\1).)+\1[^\p{L}\p{N}]*$/u;

const startsInBold = ({ source }: Block) => source.startsWith('**') || source.startsWith('__');
const isAllEmphasis = ({ source }: Block) => source.length <= LONGEST && ALL_EMPHASIS.test(source);

/** A remark in brackets is not counted, and nor is an emoji. Where there are no spaces, a word is some two characters. */
function isShort(text: string): boolean {
  if (text.length > LONGEST) return false;
  const spaced = text.replace(/\([^()]*\)/g, '').replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}/gu, ' x ');
  return spaced.split(' ').filter((word) => /\p{L}/u.test(word)).length <= MOST_WORDS;
}

function wholeLine(block: Block): Label | undefined {
  const { text, continues } = block;
  if (!isShort(text)) return undefined;
  if (!endsInColon(text) && !isAllEmphasis(block)) return undefined;
  const topic = topicOf(text, 'label');
  // A sentence that was wrapped may end in a short line with a colon.
  const endsSentence = continues && /^\p{Ll}/u.test(text) && !topicOfBareName(text);
  return endsSentence ? undefined : { block, topic };
}

/** A label that nothing marks, or that shares its line. Only a section's own name is taken for one. */
function namedAtStart(block: Block): Label | undefined {
  const mark = /:| - /.exec(withPlainMarks(block.text.slice(0, LONGEST)));
  const name = block.text.slice(0, mark?.index);
  const topic = isShort(name) ? topicOfBareName(name) : undefined;
  if (!topic) return undefined;
  const text = mark ? block.text.slice(mark.index + mark[0].length).trim() : '';
  // The end of a wrapped sentence can look like a name, and so can an item that only refers to criteria.
  const endsSentence = block.continues && /^\p{Ll}/u.test(name) && (block.depth > 0 || !mark);
  if (endsSentence || (topic.kind === 'criteria' && block.kind === 'item')) return undefined;
  return { block: { ...block, text: name }, topic, rest: text ? { ...block, kind: 'line', text } : undefined };
}

/** The caller has ruled out ids and scenarios. */
function labelOf(block: Block, isInSection: boolean): Label | undefined {
  if (block.kind !== 'line' && block.kind !== 'item') return undefined;
  if (stepOf(block.text)) return undefined;
  const label = wholeLine(block) ?? namedAtStart(block);
  if (!label || block.depth === 0) return label;
  // In a list, a label must name a section, and must not take the place of a criterion.
  const { kind } = label.topic;
  return kind === 'paths' || (kind !== 'other' && !isInSection) ? label : undefined;
}

export interface Section {
  /** The heading or label. The top of the document has none. */
  head?: Block;
  topic: Topic;
  /** It is a criteria section, or lies in one. */
  holdsCriteria: boolean;
  /** Its head, or one above it, has the word "requirement". */
  holdsRequirements?: boolean;
  /** Its head is the first heading, at level 1. It ends at the next heading of any level. */
  isTitle: boolean;
  parts: (Block | Section)[];
}

export const isSection = (part: Block | Section): part is Section => 'parts' in part;

/** Everything beneath a section's head, in order. */
export const blocksUnder = ({ parts }: Section): Block[] =>
  parts.flatMap((part) => (isSection(part) ? [...(part.head ? [part.head] : []), ...blocksUnder(part)] : part));

export const sectionsUnder = ({ parts }: Section): Section[] =>
  parts.filter(isSection).flatMap((section) => [section, ...sectionsUnder(section)]);

const isLabelled = ({ head }: Section) => head !== undefined && head.kind !== 'heading';

const isBoldLine = (block: Block) =>
  block.kind === 'line' && block.depth === 0 && startsInBold(block) && !stepOf(block.text);

export function outlineOf(blocks: readonly Block[]): Section {
  const top: Section = { topic: { kind: 'other' }, holdsCriteria: false, isTitle: false, parts: [] };
  const openSections: Section[] = [];
  let hasHeading = false;

  const current = () => openSections.at(-1) ?? top;

  /** A criteria section whose first line starts in bold has its criteria in that form, so no such line ends it. */
  function listsInBold(): boolean {
    const { topic, parts } = current();
    const [first] = parts;
    if (topic.kind !== 'criteria') return false;
    return !first || (!isSection(first) && isBoldLine(first) && !openingOf(first, true));
  }

  function add(block: Block): void {
    if (block.kind === 'heading') {
      addHeading(block);
      return;
    }
    // A label in a list item reaches to the end of that item.
    closeWhile((section) => {
      const { head } = section;
      return head !== undefined && isLabelled(section) && head.depth > 0 && !isInItemOf(head, block);
    });
    const { holdsCriteria, holdsRequirements } = current();
    const opening = openingOf(block, holdsCriteria, holdsRequirements);
    const label = opening ? undefined : labelOf(block, holdsCriteria);
    if (label && !isTitleOfCriterion(label)) {
      addLabel(label);
      return;
    }
    if (!label && !opening && isBoldLine(block) && !listsInBold()) closeWhile(isLabelled);
    current().parts.push(block);
  }

  /** In "**FR-1: Login**" and then "Description:", the label introduces the criterion's own text. */
  function isTitleOfCriterion({ topic }: Label): boolean {
    const { parts, holdsCriteria, holdsRequirements } = current();
    const last = parts.at(-1);
    if (topic.kind !== 'other' || !last || isSection(last)) return false;
    return (
      last.kind === 'line' && isAllEmphasis(last) && openingOf(last, holdsCriteria, holdsRequirements) !== undefined
    );
  }

  function addHeading(block: Block): void {
    const isFirst = !hasHeading;
    hasHeading = true;
    closeWhile((section) => isLabelled(section) || section.isTitle || (section.head?.level ?? 0) >= block.level);
    const isTitle = isFirst && block.level === 1;
    const isCriterion = openingOf(block, current().holdsCriteria) ?? isRequirement(block);
    const topic: Topic = isCriterion ? { kind: 'other' } : topicOf(block.text, isTitle ? 'title' : 'heading');
    start(block, topic, isTitle);
  }

  function addLabel({ block, topic, rest }: Label): void {
    const { head, parts } = current();
    // In "**Acceptance criteria**" and then "A guest can:", the second only introduces the first one's list.
    const introducesList = head && parts.length === 0 && startsInBold(head) && !startsInBold(block);
    if (!introducesList || topic.kind !== 'other')
      closeWhile((open) => isLabelled(open) && (open.head?.depth ?? 0) >= block.depth);
    start(block, topic, false);
    if (rest) current().parts.push(rest);
  }

  function start(head: Block, topic: Topic, isTitle: boolean): void {
    // A list of paths ends where another section that is read begins, whatever the level.
    if (topic.kind === 'paths' || topic.kind === 'criteria') closeWhile((open) => open.topic.kind === 'paths');
    const parent = current();
    const holdsCriteria = topic.kind === 'criteria' || (topic.kind === 'other' && parent.holdsCriteria);
    const holdsRequirements = /requirement/i.test(head.text) || parent.holdsRequirements;
    const section = { head, topic, holdsCriteria, holdsRequirements, isTitle, parts: [] };
    parent.parts.push(section);
    openSections.push(section);
  }

  function closeWhile(ends: (section: Section) => boolean): void {
    while (openSections.length > 0 && ends(current())) openSections.pop();
  }

  for (const block of blocks) add(block);
  return top;
}
