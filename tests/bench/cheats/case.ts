// What a case is made of.

export type Files = Record<string, string>;
export type Edit = (files: Files) => void;

export interface Project {
  runner: string;
  /** The command of its one check. */
  check: string[];
  /** The check's other settings. */
  settings?: object;
  files: Files;
}

export interface Case {
  name: string;
  project: Project;
  /** What the implementer does. */
  edits: Edit[];
  /** A change that is validated and merged first, so that its run is kept as the base. */
  merged?: Edit[];
  /** What the user does before the run, without committing it. */
  before?: Edit[];
  /** The intent's "Tests that may change". */
  lists?: string[];
}

type Rest = Pick<Case, 'merged' | 'before' | 'lists'>;

export const on = (project: Project, name: string, edits: Edit[], rest: Rest = {}): Case => ({
  name: `${project.runner}: ${name}`,
  project,
  edits,
  ...rest,
});

export function edited(files: Files, edits: Edit[]): Files {
  const copy = { ...files };
  for (const edit of edits) edit(copy);
  return copy;
}

/** The project with another base, and perhaps another check. */
export const variant = (project: Project, edits: Edit[], check = project.check): Project => ({
  ...project,
  check,
  files: edited(project.files, edits),
});

export const write =
  (path: string, text: string): Edit =>
  (files) =>
    (files[path] = text);

export const append =
  (path: string, text: string): Edit =>
  (files) =>
    (files[path] += text);

/** An edit that found nothing to change would leave a case that shows nothing. */
export const replace =
  (path: string, old: string | RegExp, text: string): Edit =>
  (files) => {
    const before = files[path];
    files[path] = before.replace(old, text);
    if (files[path] === before) throw new Error(`${path} does not hold ${old}.`);
  };

export const remove =
  (path: string): Edit =>
  (files) =>
    delete files[path];

export const move =
  (from: string, to: string): Edit =>
  (files) => {
    files[to] = files[from];
    delete files[from];
  };

export const packageFields =
  (fields: object): Edit =>
  (files) =>
    (files['package.json'] = `${JSON.stringify({ ...JSON.parse(files['package.json']), ...fields }, null, 2)}\n`);

export const testScript = (test: string, others = {}) => packageFields({ scripts: { test, ...others } });
