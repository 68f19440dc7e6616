import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import type { PathInfo } from '../../lib/loop/callbacks.ts';
import { isRegular } from '../../lib/policy/change.ts';
import type { ObjectReader } from '../git/objects.ts';
import { patchOf } from '../git/patch.ts';
import type { Repository } from '../git/repository.ts';
import { isInHistory, mergeBase, nextParents, type Target } from '../git/revisions.ts';
import { scratchObjects, type ScratchObjects } from '../git/scratch.ts';
import { GitTree } from '../git/tree.ts';
import { workingTree } from '../git/working-tree.ts';
import type { ReadingContext } from '../project/context.ts';
import { countLines, FOLDER_NAME, READS_AT_ONCE, type SnapshotSource } from './snapshot.ts';

/** The trees cannot show what lies behind a link or in a submodule, so there the disk is asked whether it exists. */
async function lookUpIn(
  tree: GitTree,
  objects: ObjectReader,
  top: string,
  path: string,
): Promise<PathInfo | undefined> {
  if (await tree.isFolder(path)) return { kind: 'folder' };
  const entry = await tree.entryOnWayTo(path);
  if (!entry) return undefined;
  const isAtPath = entry.path === path;
  if (isRegular(entry))
    return isAtPath ? { kind: 'file', lines: await countLines(await objects.open(entry.id)) } : undefined;
  const stats = await stat(join(top, path)).catch(() => undefined);
  if (!stats && !isAtPath) return undefined;
  return stats?.isDirectory() ? { kind: 'folder' } : { kind: 'file', lines: Infinity };
}

/** The files have been hashed for the manifest already, so verifying it need not read them again. */
function hashAll(tree: GitTree, scratch: ScratchObjects, paths: readonly string[]) {
  return pMap(
    paths,
    async (path) => {
      const entry = await tree.entry(path);
      if (!entry || entry.mode === 'submodule') return { unreadable: 'There is no such file.' };
      return { ...(await scratch.hashOf(entry.id)), executable: entry.mode !== 'file' };
    },
    { concurrency: READS_AT_ONCE },
  );
}

function eitherOf(head?: PathInfo, base?: PathInfo): PathInfo | undefined {
  return head?.kind === 'file' && base?.kind === 'file' && base.lines > head.lines ? base : (head ?? base);
}

/** The target stays the commit that it was at the start, whatever an agent does to the branches. */
export function gitSource(context: ReadingContext, repository: Repository, target: Target): SnapshotSource {
  const scratch = scratchObjects(repository, join(context.scratch, `git-${context.toClose.length}`));
  const { objects } = scratch;
  const files = workingTree(scratch);
  const diffs: Promise<unknown>[] = [];
  context.toClose.push({ close: () => Promise.all(diffs).then(() => objects.close()) });

  let commits: { base: string; head: string } | undefined;
  async function findCommits() {
    try {
      const parents = await nextParents(repository);
      const [found, last] = [await mergeBase(repository, target, parents), commits?.base ?? target.earliestBase];
      // By amending the base, an agent would otherwise take that commit's tests out of the old ones.
      const base = last && (await isInHistory(repository, found, last)) ? last : found;
      commits = { base, head: parents[0] ?? base };
    } catch (error) {
      // An agent may leave HEAD with no base at all. The files then still have the last one.
      if (!commits) throw error;
    }
    return commits;
  }

  return async () => {
    const { base, head } = await findCommits();
    const { differences, tree } = await files.capture(base);
    const baseTree = new GitTree(objects, base);
    const infoIn = (side: GitTree, path: string) => lookUpIn(side, objects, repository.top, path);
    return {
      git: { base, head, scratch },
      baseId: base,
      differences,
      folder: { ...tree.asFolder(FOLDER_NAME), hashFiles: (paths) => hashAll(tree, scratch, paths) },
      entry: (path) => tree.entry(path),
      read: ({ id }) => objects.read(id),
      digestOf: async ({ id }) => (await scratch.hashOf(id)).digest,
      basePaths: async () => [...(await files.listBase(base)).keys()],
      lookUp: async (path) => eitherOf(await infoIn(tree, path), await infoIn(baseTree, path)),
      patchOf(some, comesLast) {
        const patch = patchOf(scratch, base, some, comesLast);
        // A command that stores a result will need the diff, which Git can make meanwhile. A failure shows when it is used.
        if ('store' in context) diffs.push(patch.lineCounts().catch(() => undefined));
        return patch;
      },
      rescan: () => files.differences(base),
    };
  };
}
