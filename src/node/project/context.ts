import { withScratch } from '../disk/scratch.ts';
import { collectWarnings, type Observer, type Warn } from '../observer.ts';
import type { Store } from '../store/store.ts';
import { withProject, type Project, type ProjectRequest } from './project.ts';
import { storeFolder } from './store.ts';

/** What a command has that only reads the project and its store. */
export interface ReadingContext {
  project: Project;
  storeFolder: string;
  /** A private folder, which is removed when the command ends. */
  scratch: string;
  /** What to close when the command ends. */
  toClose: { close(): Promise<void> }[];
  warn: Warn;
}

/** What a command has that launches programs and writes to the store. It holds the working tree's lock. */
export interface CommandContext extends ReadingContext {
  /** The key that signs the verdict. */
  sign?: string;
  store: Store;
  /** What launched programs get. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  observer?: Observer;
}

type Request = ProjectRequest & { observer?: Observer };

/** Calls `use` with a scratch folder of this prefix, and adds the warnings that it gave to its result. */
export async function inScratch<Result extends object>(
  project: Project,
  prefix: string,
  request: Request,
  use: (context: ReadingContext) => Promise<Result>,
) {
  const { warn, warnings } = collectWarnings(request.observer);
  const toClose: ReadingContext['toClose'] = [];
  const known = { project, storeFolder: storeFolder(project, request.evidenceRoot), toClose, warn };
  const close = () => Promise.all(toClose.map((each) => each.close()));
  return { ...(await withScratch(prefix, (scratch) => use({ ...known, scratch }).finally(close))), warnings };
}

export function withReadingContext<Result extends object>(
  request: Request,
  use: (context: ReadingContext) => Promise<Result>,
) {
  return withProject(request, (project) => inScratch(project, 'ao-evidence-read-', request, use));
}
