// What the first words of a block make of it: a criterion with an id, a scenario, or a step.
import type { Block } from './blocks.ts';
import { withPlainMarks, withPlainSpaces } from './markdown.ts';

export type Opening =
  /** `rest` is the text after the id. `isMarked` says that a colon or the like set the two apart. */
  { kind: 'id'; id: string; rest: string; isMarked: boolean } | { kind: 'scenario' };

/** No pattern here looks further into a line, which keeps reading linear. */
const HEAD_LENGTH = 120;
const headOf = (text: string) => withPlainMarks(text.slice(0, HEAD_LENGTH));

/** A section's number, an emoji, a bracket, or emphasis that Markdown did not take. */
const LEAD = /^(?:[\s*_`[(\p{So}]|\ufe0f)*(?:\d+(?:\.\d+)*\.?\s+)?/u;
const ANY_ID =
  /^(?:(?:[A-Z][A-Za-z0-9]*|ac)(?:-[A-Z0-9]+)*-|[A-Z]{1,5})\d+(?:\.\d+)*[a-z]?(?=[*_`\s]*(?:[:()[\]]|[.-](?!\d)))/;
const KNOWN_SERIES = /^(?:AC|N?FR|SC|REQ)[-\d]/i;
const KNOWN_ID =
  /^(?:(?:AC|N?FR|SC|REQ)(?:(?:[-_][A-Z]+){1,4}[-_.]?|[-_. ]?#?)|(?:[Aa]c|[Nn]?[Ff]r|[Ss]c)-)\d+(?:[-._][A-Z]*\d+)*(?:\.?[a-z]|[A-Z])?(?![A-Za-z0-9])/;
const HYPHENATED_ID = /^[A-Z][A-Z0-9]*(?:-[A-Z0-9]+)*-\d+(?:\.\d+)*[a-z]?(?![A-Za-z0-9])/;
/** A dash that starts a word, as in `--force` or `-1`, is part of the text. */
const AFTER_ID = /^[*_`]*[)\]]?[*_]*\s*(?:[:|]|\.(?!\w)|-+(?=\s|$)|(?<!\s)[-.])?(?:\*\*|__)?(?:\s+-+(?=\s))?\s*/;

/** The form in which two criterion ids are compared: `AC-1`, `ac1` and `AC 1` are one id. */
export const criterionKey = (id: string) =>
  withPlainMarks(withPlainSpaces(id))
    .trim()
    .toUpperCase()
    .replace(/^([A-Z]+)[-_ ]?#?(?=\d)/, '$1');

function idIn(head: string, isInSection: boolean): string | undefined {
  const known = KNOWN_ID.exec(head)?.[0];
  const other = isInSection || KNOWN_SERIES.test(head) ? ANY_ID.exec(head)?.[0] : undefined;
  return (other?.length ?? 0) > (known?.length ?? 0) ? other : known;
}

const SCENARIO = /^scenario(?: outline| template)?(?: #?\d+(?:\.\d+)*[a-z]?)?[*_\s]*:/i;
/** In ordinary prose these words can mean a setting, so they count only where criteria are expected. */
const OTHER_SCENARIO =
  /^(?:scenario\b.{0,30}?|(?:esquema del |plan du |esquema do )?(?:escenario|scénario|szenario|cenário|сценарий|场景|場景|シナリオ|시나리오) ?\d*)[*_\s]*:/iu;

/** `isInSection` says whether the block lies in a criteria section. Among requirements, any hyphenated id counts. */
export function openingOf(
  { kind, text, continues }: Block,
  isInSection: boolean,
  isAmongRequirements = false,
): Opening | undefined {
  if (kind === 'code') return undefined;
  const whole = headOf(text);
  const lead = LEAD.exec(whole)?.[0] ?? '';
  const head = whole.slice(lead.length);
  const isGherkin = kind === 'gherkin';
  if (SCENARIO.test(head) || ((isInSection || isGherkin) && OTHER_SCENARIO.test(head))) return { kind: 'scenario' };
  if (isGherkin) return head.startsWith('Example:') ? { kind: 'scenario' } : undefined;
  // A paragraph often ends in a line such as "(FR-1, FR-2)", which only refers to them.
  if (continues && lead.includes('(')) return undefined;
  const id = idIn(head, isInSection) ?? (isAmongRequirements ? HYPHENATED_ID.exec(head)?.[0] : undefined);
  if (!id) return undefined;
  const after = AFTER_ID.exec(head.slice(id.length))?.[0] ?? '';
  const rest = text.slice(lead.length + id.length + after.length);
  return { kind: 'id', id, rest, isMarked: after.trim() !== '' || rest === '' || rest.startsWith('(') };
}

/** OpenSpec's form. Kiro's "Requirement 1" only groups the criteria beneath it. */
export const isRequirement = ({ kind, text }: Block) => kind === 'heading' && /^requirement\s?[:：]/i.test(text);

export type Step = 'given' | 'when' | 'then';

/** And, But and Examples go on from another step, as Then does. */
const STEP_WORDS: [Step, string][] = [
  ['given', 'given|dad[oa]s?|[eé]tant donn[ée]e?s?|angenommen|gegeben|дано|допустим|假如|假设|给定|前提'],
  ['when', 'when|cuando|quando|quand|lorsque|wenn|когда|当|もし'],
  [
    'then',
    'then|and|but|examples|entonces|y|pero|ent[aã]o|e|mas|alors|et|mais|dann|und|aber|тогда|то|и|но|那么|而且|并且|ならば|かつ',
  ],
];
const STEPS = STEP_WORDS.map(
  ([step, words]) => [step, new RegExp(`^[*_\\s]*(?:${words})(?![-.\\d\\p{sc=Latin}\\p{sc=Cyrillic}])`, 'iu')] as const,
);

export function stepOf(text: string): Step | undefined {
  const head = text.slice(0, HEAD_LENGTH);
  return STEPS.find(([, words]) => words.test(head))?.[0];
}
