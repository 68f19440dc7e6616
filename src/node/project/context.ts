// Finds a project's store, and gives a command what it works with.
import { mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { EvidenceError, hasCode } from '../../lib/errors.ts';
import { withScratch } from '../disk/scratch.ts';
import { collectWarnings, type Observer, type Warn } from '../observer.ts';
import { userFolder } from '../paths.ts';
import { Store } from '../store/store.ts';
import { cannotWrite, given } from '../system-errors.ts';
import { folderNameOf, pathInProject, withProject, type Project, type ProjectRequest } from './project.ts';

const HINT = 'Name a folder outside the project and any Git repository, with --evidence-root or AO_EVIDENCE_ROOT.';

export function storeFolder(project: Project, evidenceRoot?: string): string {
  const chosen = evidenceRoot ?? project.env.AO_EVIDENCE_ROOT;
  if (chosen) return resolve(project.cwd, chosen);
  return join(userFolder(project, 'state'), `${folderNameOf(project)}-${project.id}`);
}

function makeOutsideProject(project: Project, folder: string) {
  const refuseInside = (path: string) => {
    if (pathInProject(project, path) === undefined) return;
    throw new EvidenceError('store.location', `${given('The store', folder)} is inside the project.`, { hint: HINT });
  };
  refuseInside(folder);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const { message } = cannotWrite(folder, cause, given('the store', folder));
    throw new EvidenceError('file.unwritable', message, { hint: HINT, cause });
  }
  refuseInside(realpathSync.native(folder));
}

/** Makes the store if it is not there yet. It throws now if a verdict could not be written after all the work. */
export function openStore(project: Project, evidenceRoot?: string): Store {
  const folder = storeFolder(project, evidenceRoot);
  makeOutsideProject(project, folder);
  try {
    const store = new Store(folder);
    for (const kind of ['intent', 'manifest', 'receipt', 'verdict'] as const) store.checkWritable(storePath(kind, '0'));
    return store;
  } catch (cause) {
    // The default lies in a repository too where the home folder is one.
    if (!hasCode(cause, 'store.location')) throw cause;
    throw new EvidenceError(cause.code, cause.message.replace(/^the/, 'The'), { hint: HINT, cause });
  }
}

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
