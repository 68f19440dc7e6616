// The patterns of the settings and of an intent. Each stands for a few of a manifest's patterns, which do the matching.
import { invalidRequest } from '../errors.ts';
import { pathFault } from '../paths.ts';
import { amount, quote } from '../wording.ts';

/** Each pair of braces multiplies what a pattern stands for, so there has to be a limit. */
const MOST_FORMS = 1024;
const TOO_MANY_FORMS = `stands for more than ${amount(MOST_FORMS)} patterns`;

/** Without spaces around it, a leading `./` or a trailing `/`. */
export const normalPattern = (written: string) =>
  written
    .trim()
    .replace(/(?<=.)\/$/, '')
    .replace(/^(\.\/)+/, '');

const ANY_FOLDERS = /(?<=^|\/)(?:\*\*\/)+/;

/** At least as many as there are, found without making them. */
function countForms(pattern: string): number {
  let forms = 2 ** (pattern.match(/(?:\*\*\/)+|\*\*[,}]/g)?.length ?? 0);
  const choices: number[] = [];
  for (const character of pattern) {
    if (character === '{') choices.push(1);
    if (character === ',' && choices.length > 0) choices.push((choices.pop() ?? 0) + 1);
    if (character === '}') forms *= choices.pop() ?? 1;
  }
  return forms;
}

/** Why a pattern in its normal form cannot be used, as words that follow it, or undefined if it can. */
export function patternFault(pattern: string): string | undefined {
  if (/[!@+*?]\(/.test(pattern)) return 'has a group such as !(…) or @(…), which is not supported';
  if (/^!|^\{!|^\{[^}]*,\s?!/.test(pattern)) return 'starts with "!", but a pattern cannot leave paths out';
  return countForms(pattern) > MOST_FORMS ? TOO_MANY_FORMS : pathFault(pattern);
}

/** The innermost braces that have a comma. `[{]` is a plain brace. */
const CHOICE = /\{(?!\])([^{},]*,[^{}]*)\}/;

function withoutBraces(pattern: string): string[] {
  const found = CHOICE.exec(pattern);
  if (!found) return [pattern];
  const before = pattern.slice(0, found.index);
  const after = pattern.slice(found.index + found[0].length);
  return (found[1] ?? '').split(',').flatMap((choice) => withoutBraces(before + choice.trim() + after));
}

/** With and without each run of folder wildcards. */
function withOptionalFolders(pattern: string): string[] {
  const [first = '', ...rest] = pattern.split(ANY_FOLDERS);
  return rest.reduce((forms, part) => forms.flatMap((form) => [form + part, `${form}**/${part}`]), [first]);
}

/** Routes such as `app/[locale]` have brackets in their real names. */
const withPlainBrackets = (pattern: string) => [pattern, pattern.replaceAll('[', '[[]')];

/** A pattern that ends in a name covers all beneath that name, as a plain path does. */
function withContents(pattern: string): string[] {
  const endsInName = !/[*?]/.test(pattern.slice(pattern.lastIndexOf('/') + 1));
  return endsInName && /[*?[]/.test(pattern) ? [pattern, `${pattern}/*`] : [pattern];
}

function formsOf(written: string): string[] {
  const pattern = written.trim();
  if (countForms(pattern) > MOST_FORMS)
    throw invalidRequest(`${quote(pattern)} ${TOO_MANY_FORMS}.`, 'Use fewer braces.');
  // A file may have braces in its real name, or spaces around it.
  return [...new Set([written, pattern, ...withoutBraces(pattern)])]
    .map((form) => (form === written ? form : normalPattern(form.replace(/\/+/g, '/'))))
    .flatMap(withOptionalFolders)
    .flatMap(withPlainBrackets)
    .flatMap(withContents);
}

/** The patterns that a manifest needs, to match the same paths as these patterns of a setting or an intent. */
export function manifestPatterns(patterns: readonly string[]): string[] {
  return [...new Set(patterns.flatMap(formsOf))].filter((form) => !pathFault(form));
}
