// Finds a project's store.
import { mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { storePath } from '../../lib/contracts/store-layout.ts';
import { EvidenceError, hasCode } from '../../lib/errors.ts';
import { userFolder } from '../paths.ts';
import { Store } from '../store/store.ts';
import { cannotWrite, given } from '../system-errors.ts';
import { folderNameOf, pathInProject, type Project } from './project.ts';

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
