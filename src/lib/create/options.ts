import type { RunOptions } from '../run-context.ts';

/** What messages call each argument, unless the caller has its own names for them, as a command has its flags. */
const ARGUMENT_NAMES = {
  root: 'root',
  include: 'include',
  exclude: 'exclude',
  manifest: 'manifest',
  base: 'base',
  writeScope: 'writeScope',
  draft: 'draft',
  store: 'the store',
  excludeGitRoots: 'excludeGitRoots',
};

export type ArgumentNames = Record<keyof typeof ARGUMENT_NAMES, string>;

export interface CreateOptions extends RunOptions {
  /** What error messages and warnings call each argument, such as `{ root: '--root' }`. */
  names?: Partial<ArgumentNames>;
}

export const namesOf = ({ names }: CreateOptions): ArgumentNames => ({ ...ARGUMENT_NAMES, ...names });

/** Something to tell the user, which did not stop the work. */
export interface Warned {
  warnings: string[];
}
