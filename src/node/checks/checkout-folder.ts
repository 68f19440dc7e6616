// A folder that holds exactly one commit's files, as a working tree would. Git fills it with the project's own settings
// and filters, through an index that no check can reach, and so writes only the files that differ.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EvidenceError } from '../../lib/errors.ts';
import { fileName, foldersAbove } from '../../lib/paths.ts';
import { sha256 } from '../disk/hasher.ts';
import { locate } from '../disk/locate.ts';
import { statOf } from '../disk/replace.ts';
import { asOptions, fieldsOf } from '../git/command.ts';
import type { ScratchObjects } from '../git/scratch.ts';
import { entryOf, type TrackedFile } from '../git/tree.ts';
import { ownRepository } from './own-repository.ts';
import { removeAll } from './remove.ts';

export const PACKAGE_FOLDERS = ['node_modules', '.venv', 'venv'];

const OPTIONS = asOptions(
  'core.trustctime=true',
  'core.checkStat=default',
  'submodule.recurse=false',
  // A path that fits Windows's limit in the project may not fit it here, deeper in the user's folders.
  'core.longpaths=true',
  // The user's own working tree has a pointer too, where LFS has not fetched the file.
  'lfs.skipdownloaderrors=true',
);

/** `indexFile` lies outside `top`, and is kept with it between runs. */
export function checkoutFolder(scratch: ScratchObjects, top: string, indexFile: string) {
  let described: ReturnType<typeof ownRepository> | undefined;
  /** By the file system's own clock. */
  let filledAt = 0;
  /** What `fill` found besides the commit's files. */
  let leftOver: string[] = [];

  function gitHere(args: string[]) {
    return scratch.gitIn({ top, indexFile }, [...OPTIONS, ...args]);
  }

  async function checkOut(commit: string) {
    if (!statOf(top)?.isDirectory()) removeAll(top);
    mkdirSync(top, { recursive: true });
    // The caller holds the lock on the working tree, so this one is from a process that was killed.
    rmSync(`${indexFile}.lock`, { force: true });
    await gitHere(['read-tree', '--reset', '-u', commit]);
    const [staged, untracked] = await Promise.all([gitHere(['ls-files', '-z', '--stage']), listUntracked()]);
    leftOver = untracked;
    return fieldsOf(staged);
  }

  /** Ignored or not. A folder with no tracked file stands for all that it holds. */
  async function listUntracked(): Promise<string[]> {
    const listing = await gitHere(['ls-files', '-z', '--others', '--directory']);
    return fieldsOf(listing).map((path) => path.replace(/\/$/, ''));
  }

  /** Whatever a check or a kill has left, starting again mends it. A fault of the project's own then comes again. */
  async function checkOutOrStartAgain(commit: string) {
    try {
      return await checkOut(commit);
    } catch {
      for (const path of [top, indexFile]) removeAll(path);
      return checkOut(commit);
    }
  }

  /** Git writes no file again because its attributes or the filters have changed, so that is noticed here. */
  function haveFiltersChanged(staged: readonly string[], config: string): boolean {
    const stampFile = `${indexFile}.filters`;
    const attributes = staged.filter((record) => record.endsWith('.gitattributes'));
    const stamp = sha256(JSON.stringify([attributes, config]));
    const before = existsSync(stampFile) ? readFileSync(stampFile, 'utf8') : stamp;
    if (before !== stamp) rmSync(indexFile);
    writeFileSync(stampFile, stamp);
    return before !== stamp;
  }

  return {
    listUntracked,

    /**
     * Any ignored file may be stale build output, so only Cargo's `target` always stays. With `installed`, those paths and
     * the ignored folders of packages stay too.
     */
    async removeUntracked(installed?: readonly string[]) {
      const kept = new Set(installed);
      const names = ['target', ...(installed ? PACKAGE_FOLDERS : [])];
      const isFolder = (path: string) => lstatSync(locate(top, path)).isDirectory();
      const folders = leftOver.filter((path) => !kept.has(path) && names.includes(fileName(path)) && isFolder(path));
      const listing =
        folders.length > 0 ? fieldsOf(await gitHere(['ls-files', '-z', '--others', '--exclude-standard'])) : [];
      const notIgnored = foldersAbove(listing);
      for (const path of folders) if (!notIgnored.has(path)) kept.add(path);
      const aboveKept = foldersAbove(kept);
      const remove = (path: string) => {
        if (kept.has(path)) return;
        if (!aboveKept.has(path) || !isFolder(path)) {
          removeAll(locate(top, path));
          return;
        }
        for (const name of readdirSync(locate(top, path))) remove(`${path}/${name}`);
      };
      leftOver.forEach(remove);
    },

    /** Resolves to the commit's files. Its submodules are empty or as they were last filled. Call `removeUntracked` next. */
    async fill(commit: string): Promise<TrackedFile[]> {
      described ??= ownRepository(scratch, commit);
      const [repository, first] = await Promise.all([described, checkOutOrStartAgain(commit)]);
      const staged = haveFiltersChanged(first, repository.config) ? await checkOut(commit) : first;
      repository.write(top, commit, indexFile);
      filledAt = statSync(join(top, '.git', 'index')).ctimeMs;
      return staged.flatMap((record) => {
        const [, mode = '', id = '', path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(record) ?? [];
        const entry = entryOf(mode, id);
        return entry ? { path, ...entry } : [];
      });
    },

    /** The files that differ from the commit, and the new ones that are not ignored. */
    async listDifferences() {
      try {
        // An install marks a package's own commands as executable, which alters no code.
        const listing = ['-c', 'core.fileMode=false', 'ls-files', '-z', '-t', '--modified', '--others'];
        const records = fieldsOf(await gitHere([...listing, '--exclude-standard']));
        const pathsTagged = (tag: string) =>
          records.filter((each) => each.startsWith(tag)).map((each) => each.slice(2));
        // Git calls a file modified for ever if it was committed with other line endings than its attributes ask for.
        const wasWritten = (path: string) =>
          (lstatSync(locate(top, path), { throwIfNoEntry: false })?.ctimeMs ?? Infinity) >= filledAt;
        return { edited: pathsTagged('C').filter(wasWritten), added: pathsTagged('?') };
      } catch (error) {
        if (error instanceof EvidenceError && !existsSync(top)) return { edited: ['.'], added: [] };
        throw error;
      }
    },
  };
}
