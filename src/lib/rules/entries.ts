// Each refusal, warning and error has an entry in the error index, which its id names.

/** The findings that the commands make themselves. The first two are printed with a check's id after them. */
export const FINDING_IDS = [
  'tests',
  'check',
  'validate.scope',
  'validate.setup',
  'validate.nested-repository',
  'validate.integrity',
] as const;

export type FindingId = (typeof FINDING_IDS)[number] | `${'tests' | 'check'}.${string}`;

/** The name of the entry's page. It is the same for `NOT_PROVEN`, `not proven` and `not-proven`. */
export const entryName = (id: string) =>
  id
    .toLowerCase()
    .replace(/^(tests|check)\..*/s, '$1')
    .replace(/[._ ]/g, '-');

export const entryAddress = (id: string) => `/errors/${entryName(id)}/`;

/** A check's id is text from a file, so it is left out of the result. */
export const ownFindingId = (id: string) => FINDING_IDS.find((each) => entryName(each) === entryName(id));

export const explainCommand = (ids: readonly string[]) => `ao-evidence explain ${ids.join(' ')}`;
