// A file that is edited and put back has its old content, but not its old change time, which no program can set.
import { lstatSync, watch, type BigIntStats, type FSWatcher } from 'node:fs';
import { groupBy } from '../../lib/collections.ts';
import { attempt } from '../../lib/errors.ts';
import { fileName, parentOf } from '../../lib/paths.ts';
import { locate } from './locate.ts';

const statOf = (root: string, path: string) => attempt(() => lstatSync(locate(root, path), { bigint: true }));

function wasTouched(before: BigIntStats | undefined, after: BigIntStats | undefined): boolean {
  if (!before || !after) return before !== after;
  if (before.ino !== after.ino) return true;
  if (before.ctimeNs === after.ctimeNs) return false;
  // A new file in a folder, which may be an excluded one, sets both of its times. Moving it away and back sets only one.
  return !after.isDirectory() || before.mtimeNs === after.mtimeNs;
}

/** A deleted file that comes back and goes again leaves no time behind, so its folder is watched for its name. */
function watchAbsent(root: string, paths: readonly string[], onSeen: (path: string) => void): FSWatcher[] {
  return [...groupBy(paths, parentOf)].flatMap(([folder, absent]) => {
    const byName = new Map(absent.map((path) => [fileName(path), path]));
    try {
      const watcher = watch(locate(root, folder), { persistent: false }, (_, name) => {
        const path = byName.get(name ?? '');
        if (path) onSeen(path);
      });
      return watcher.on('error', () => undefined);
    } catch {
      // The folder is gone too, and is watched for in its own parent.
      return [];
    }
  });
}

/** Does the work, and lists those of the paths, and of the folders above them, that were written or moved meanwhile. */
export async function withChangeTimes<Result>(root: string, paths: readonly string[], work: () => Promise<Result>) {
  const noted = new Map<string, BigIntStats | undefined>();
  for (const path of paths) {
    for (let place = path; place && !noted.has(place); place = parentOf(place)) noted.set(place, statOf(root, place));
  }
  const seen = new Set<string>();
  const absent = [...noted].filter(([, stats]) => !stats).map(([path]) => path);
  const watchers = watchAbsent(root, absent, (path) => seen.add(path));
  try {
    const result = await work();
    const touched = [...noted].filter(([path, before]) => seen.has(path) || wasTouched(before, statOf(root, path)));
    return { result, touched: touched.map(([path]) => path) };
  } finally {
    for (const watcher of watchers) watcher.close();
  }
}
