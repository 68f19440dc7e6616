// A file that is edited and put back has its old content, but not its old change time, which no program can set.
import { lstatSync, type BigIntStats } from 'node:fs';
import { parentOf } from '../../lib/paths.ts';
import { locate } from '../disk/locate.ts';

function statOf(root: string, path: string): BigIntStats | undefined {
  try {
    return lstatSync(locate(root, path), { bigint: true });
  } catch {
    return undefined;
  }
}

function wasTouched(before: BigIntStats | undefined, after: BigIntStats | undefined): boolean {
  if (!before || !after) return before !== after;
  if (before.ino !== after.ino) return true;
  if (before.ctimeNs === after.ctimeNs) return false;
  // A new file in a folder, which may be an excluded one, sets both of its times. Moving it away and back sets only one.
  return !after.isDirectory() || before.mtimeNs === after.mtimeNs;
}

/** Notes the files and the folders above them. The function that it returns lists those written to or moved since. */
export function watchChangeTimes(root: string, paths: readonly string[]): () => string[] {
  const noted = new Map<string, BigIntStats | undefined>();
  for (const path of paths) {
    for (let place = path; place && !noted.has(place); place = parentOf(place)) noted.set(place, statOf(root, place));
  }
  return () => [...noted].filter(([path, before]) => wasTouched(before, statOf(root, path))).map(([path]) => path);
}
