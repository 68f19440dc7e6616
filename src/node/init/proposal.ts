export interface ProposedCheck {
  id: string;
  run: string[];
  cwd?: string;
  tests?: [];
  report?: string[];
}

/** The checks found so far, and what was passed over. */
export class Proposal {
  readonly checks: ProposedCheck[] = [];
  readonly warnings: string[] = [];

  /** A command that the folder has already is not added again, and an id that is taken gets a number. */
  add(folder: string, name: string, run: string[], more?: Partial<ProposedCheck>) {
    const cwd = folder === '.' ? undefined : folder;
    if (this.checks.some((check) => check.cwd === cwd && check.run.join() === run.join())) return;
    // A folder's name must not make a test check of a build.
    const isMistaken = /test/i.test(folder) && !name.includes('test') && !more?.tests;
    let id = cwd && !isMistaken ? `${cwd}:${name}` : name;
    if (this.checks.some((check) => check.id === id)) id += `-${this.checks.length + 1}`;
    this.checks.push({ id, run, ...(cwd && { cwd }), ...more });
  }
}
