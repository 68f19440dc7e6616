// Reads the criteria from an intent's outline, and notes what it passes over.
import { isListed, textOf, type Block } from './blocks.ts';
import { Draft } from './draft.ts';
import { endsInColon } from './markdown.ts';
import { saysNothing } from './names.ts';
import { openingOf, stepOf, criterionKey, isRequirement, type Opening } from './openings.ts';
import { blocksUnder, isSection, type Section } from './outline.ts';

/** Shorter lines were not broken to fit an editor. */
const SHORTEST_WRAPPED = 40;
/** It is repeated in each item, so it must be short. */
const LONGEST_STEM = 200;

/** Whether an id starts the line only because a sentence that mentions it was wrapped there. */
function isMention(opening: Opening | undefined, block: Block, previous: Block | undefined): boolean {
  if (opening?.kind !== 'id' || opening.isMarked || !block.continues || !previous) return false;
  const isRunOfIds = previous.kind === 'line' && openingOf(previous, false) !== undefined;
  return !isRunOfIds && previous.text.length >= SHORTEST_WRAPPED && /[\p{Ll},]/u.test(previous.text.slice(-1));
}

/** The start of a sentence that each item of a list completes. Without "A guest cannot:", "print" says the opposite. */
function stemIn(block: Block | undefined): string | undefined {
  const isStem = block?.kind === 'line' && block.text.length <= LONGEST_STEM && endsInColon(block.text);
  return isStem ? block.text : undefined;
}

const isCriterionInSection = (block: Block) =>
  isListed(block) || (block.kind !== 'code' && stepOf(block.text) === 'given');

/** `owner` is the criterion whose heading the run lies under. */
function readRun(
  blocks: readonly Block[],
  { head, topic, holdsCriteria, holdsRequirements }: Section,
  owner: Draft | undefined,
): { drafts: Draft[]; unread: Block[] } {
  const drafts: Draft[] = [];
  const unread: Block[] = [];
  /** The latest criterion, after those whose list items it is nested in. */
  const open: Draft[] = [];
  blocks.forEach((block, at) => {
    const found = openingOf(block, holdsCriteria, holdsRequirements);
    const opening = isMention(found, block, blocks[at - 1]) ? undefined : found;
    const latest = open.at(-1) ?? owner;
    if (opening?.kind === 'scenario' && latest?.isBareId) {
      latest.add(block);
      return;
    }
    open.length = open.findLastIndex((draft) => (opening ? draft.encloses(block) : draft.reaches(block))) + 1;
    const holder = open.at(-1) ?? owner;
    if (opening || (!holder && holdsCriteria && isCriterionInSection(block))) {
      const above = unread.at(-1) ?? (topic.kind === 'other' ? head : undefined);
      const draft = new Draft(block, opening, opening ? undefined : stemIn(above));
      drafts.push(draft);
      open.push(draft);
    } else if (holder) holder.add(block);
    else unread.push(block);
  });
  return { drafts, unread };
}

export interface IntentCriterion {
  id: string;
  /** False where the id is `L` and the line's number, because the intent gives none or has used it already. */
  hasOwnId: boolean;
  /** All that it says after its own id, as plain text. It may have several lines. */
  text: string;
  line: number;
}

export interface PassedOver {
  /** The heading or label above it. It is empty at the top of the intent. */
  heading: string;
  /** The first line that was not read. */
  line: number;
  /** A list or table anywhere, or other text where criteria were expected. */
  kind: 'list' | 'text';
}

interface SectionReading {
  drafts: Draft[];
  /** Sections whose text is one criterion as a whole. */
  wholes: Draft[];
  passedOver: PassedOver[];
}

function passOver({ head }: Section, first: Block | undefined, kind: PassedOver['kind']): PassedOver[] {
  return first ? [{ heading: head?.text.replace(/\s?[:：]$/, '') ?? '', line: first.line, kind }] : [];
}

/** The criterion that a section's heading is, if it is one. */
function headingDraft({ head, holdsCriteria, holdsRequirements }: Section): Draft | undefined {
  const opening = head && openingOf(head, holdsCriteria, holdsRequirements);
  return head && (opening || isRequirement(head)) ? new Draft(head, opening) : undefined;
}

function wholeDraft(head: Block, { topic }: Section, text: readonly Block[]): Draft {
  // "Acceptance criteria" adds nothing to the text, while a subsection's heading does.
  const draft = new Draft({ ...head, text: topic.kind === 'criteria' ? '' : head.text });
  for (const block of text) draft.add(block);
  return draft;
}

/** Reads a section's blocks and subsections in order. `unread` has its own blocks that belong to no criterion. */
function readParts(section: Section, owner: Draft | undefined): SectionReading & { unread: Block[] } {
  const readings: (Partial<SectionReading> & { unread?: Block[] })[] = [];
  let run: Block[] = [];
  for (const part of section.parts) {
    if (!isSection(part)) {
      run.push(part);
      continue;
    }
    readings.push(readRun(run, section, owner));
    run = [];
    // A heading or a bold line with nothing beneath it may itself be what is asked for.
    const isBare = part.parts.length === 0 && part.topic.kind === 'other' && !owner && !headingDraft(part);
    if (isBare && part.head) readings.push({ unread: [{ ...part.head, kind: 'heading' }] });
    else readings.push(readSection(part, owner));
  }
  readings.push(readRun(run, section, owner));
  return {
    drafts: readings.flatMap(({ drafts }) => drafts ?? []),
    wholes: readings.flatMap(({ wholes }) => wholes ?? []),
    passedOver: readings.flatMap(({ passedOver }) => passedOver ?? []),
    unread: readings.flatMap(({ unread }) => unread ?? []).filter(({ text }) => !saysNothing(text)),
  };
}

/** Neither the words that announce a list nor a feature's preamble ask for anything. */
const mayAsk = ({ kind, text }: Block) => (kind === 'gherkin' ? stepOf(text) !== undefined : !endsInColon(text));

/** `outer` is the criterion whose heading the section lies under. */
function readSection(section: Section, outer?: Draft): SectionReading {
  const { head, topic, holdsCriteria, isTitle } = section;
  if (topic.kind === 'paths') return { drafts: [], wholes: [], passedOver: [] };
  if (topic.kind === 'not judged') {
    const listed = blocksUnder(section).find((block) => isListed(block) || openingOf(block, false));
    return { drafts: [], wholes: [], passedOver: passOver(section, listed, 'list') };
  }
  const own = headingDraft(section);
  const owner = own ?? (topic.kind === 'criteria' ? undefined : outer);
  if (head && !own) owner?.add(head);
  const { drafts, wholes, passedOver, unread } = readParts(section, owner);
  const onlyGroups = own && !own.opening && own.body.length === 0 && drafts.length > 0;
  if (own && !onlyGroups) drafts.unshift(own);

  const text = holdsCriteria ? unread.filter(({ kind }) => kind !== 'header') : [];
  const isWhole = drafts.length === 0 && !isTitle && text.some(({ kind }) => kind !== 'heading');
  if (head && isWhole) wholes.push(wholeDraft(head, section, text));
  else
    passedOver.push(
      ...passOver(section, unread.find(isListed), 'list'),
      ...passOver(section, text.find(mayAsk), 'text'),
    );
  return { drafts, wholes, passedOver };
}

const keyOf = ({ opening }: Draft) => (opening?.kind === 'id' ? criterionKey(opening.id) : undefined);

/** The first to have an id keeps it. An id that looks like a line's name is not kept, so that no two can clash. */
function withIds(drafts: readonly Draft[]): IntentCriterion[] {
  const explained = new Set(drafts.filter((draft) => !draft.isBareId).map(keyOf));
  const taken = new Set<string>();
  return drafts.flatMap((draft) => {
    const { first, opening, body, stem } = draft;
    const key = keyOf(draft);
    // An id alone, which has its text elsewhere, only refers to that criterion.
    if (draft.isBareId && explained.has(key)) return [];
    if (opening?.kind === 'id' && key && !taken.has(key) && !/^L\d+$/.test(key)) {
      taken.add(key);
      const text = textOf([{ ...first, text: opening.rest }, ...body]);
      return { id: opening.id, hasOwnId: true, text, line: first.line };
    }
    const text = textOf([first, ...body]);
    if (saysNothing(text)) return [];
    return { id: `L${first.line}`, hasOwnId: false, text: stem ? `${stem} ${text}` : text, line: first.line };
  });
}

export function readCriteria(top: Section): { criteria: IntentCriterion[]; passedOver: PassedOver[] } {
  const { drafts, wholes, passedOver } = readSection(top);
  return {
    criteria: withIds([...drafts, ...wholes].sort((a, b) => a.first.line - b.first.line)),
    passedOver: passedOver.sort((a, b) => a.line - b.line),
  };
}
