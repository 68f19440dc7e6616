// Reads what the tools need from an intent's Markdown. The readers are in `intent/`, and share one parse.
import { blocksOf, type Block } from './intent/blocks.ts';
import { readCriteria, type IntentCriterion, type PassedOver } from './intent/criteria.ts';
import { splitFrontMatter, type FrontMatter } from './intent/front-matter.ts';
import { withPlainSpaces } from './intent/markdown.ts';
import { topicOfBareName } from './intent/names.ts';
import { criterionKey } from './intent/openings.ts';
import { outlineOf, sectionsUnder } from './intent/outline.ts';
import { readPathList, type PathList } from './intent/path-lists.ts';

export { criterionKey, type IntentCriterion, type PassedOver, type PathList };

/** With no list, any path may change. */
export type WriteScope = Exclude<PathList, { kind: 'absent' }> | { kind: 'any' };

export interface Intent {
  title: string;
  criteria: IntentCriterion[];
  /** Each list, and any text in a criteria section, that was not read as criteria. */
  passedOver: PassedOver[];
  writeScope: WriteScope;
  /** With no list, no test may change. */
  testsThatMayChange: PathList;
}

/** The parse that every reader works from. */
export function parseBlocks(markdown: string): { frontMatter: FrontMatter; blocks: Block[] } {
  const frontMatter = splitFrontMatter(withPlainSpaces(markdown.replace(/\r\n?/g, '\n')));
  return { frontMatter, blocks: blocksOf(frontMatter.body) };
}

function titleOf(frontMatter: FrontMatter, blocks: readonly Block[]): string {
  const block = blocks.find(({ kind }) => kind === 'heading') ?? blocks[0];
  return frontMatter.title || (block?.text.split('\n', 1)[0] ?? '');
}

const criteriaKeys = ({ keys }: FrontMatter): PassedOver[] =>
  keys
    .filter(({ name }) => topicOfBareName(name)?.kind === 'criteria')
    .map(({ name, line }) => ({ heading: name, line, kind: 'list' }));

/**
 * Reads an intent. CRLF or a byte order mark changes nothing that is read.
 *
 * @example
 * ```ts
 * import { parseIntent } from 'agentops-evidence';
 *
 * const { title, criteria, writeScope } = parseIntent('# Greet\n\n- AC-1: It says hello.\n');
 * ```
 */
export function parseIntent(markdown: string): Intent {
  const { frontMatter, blocks } = parseBlocks(markdown);
  const outline = outlineOf(blocks);
  const sections = sectionsUnder(outline);
  const { criteria, passedOver } = readCriteria(outline);
  const writeScope = readPathList(sections, frontMatter, 'writeScope');
  return {
    title: titleOf(frontMatter, blocks),
    criteria,
    passedOver: [...criteriaKeys(frontMatter), ...passedOver],
    writeScope: writeScope.kind === 'absent' ? { kind: 'any' } : writeScope,
    testsThatMayChange: readPathList(sections, frontMatter, 'testsThatMayChange'),
  };
}

interface HasCriteria {
  criteria: readonly IntentCriterion[];
}

/** The ids of the intent's criteria that the judgment has no entry for. */
export function criteriaLeftOut({ criteria }: HasCriteria, judged: readonly { id: string }[]): string[] {
  const ids = new Set(judged.map(({ id }) => criterionKey(id)));
  return criteria.map(({ id }) => id).filter((id) => !ids.has(criterionKey(id)));
}

/** As `criteriaLeftOut`, for a judgment that another tool may have written: it names criteria with no id as it likes. */
export function ownIdsLeftOut({ criteria }: HasCriteria, judged: readonly { id: string }[]): string[] {
  return criteriaLeftOut({ criteria: criteria.filter(({ hasOwnId }) => hasOwnId) }, judged);
}
