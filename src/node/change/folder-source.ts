// Without Git, a folder is compared with a manifest of how it was.
import { writeFile } from 'node:fs/promises';
import pMap from 'p-map';
import { manifestPatterns } from '../../lib/contracts/glob.ts';
import { isLive, type Manifest } from '../../lib/contracts/manifest-schema.ts';
import { scopeOf } from '../../lib/contracts/scope.ts';
import { isBundlePath } from '../../lib/contracts/store-layout.ts';
import { deriveManifest } from '../../lib/create/folder.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { byPath, foldersAbove } from '../../lib/paths.ts';
import { isRegular, isSameEntry, kindOfChange, type Difference, type PathEntry } from '../../lib/policy/change.ts';
import { someQuoted, visibleLine } from '../../lib/wording.ts';
import { openFolder } from '../disk/folder.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { countLines, FOLDER_NAME, READS_AT_ONCE, type SnapshotSource } from './snapshot.ts';

const exclusionsFor = (exclude: readonly string[]) => ['.git', ...manifestPatterns(exclude)];

async function manifestWithout(top: string, exclude: string[]): Promise<Manifest> {
  const request = { root: openFolder(top, 'the project'), include: ['.'], exclude };
  return (await deriveManifest(request, { hasher: nodeHasher, names: { exclude: '"exclude" in the settings' } }))
    .manifest;
}

/** Every file of a plain folder. `exclude` is from the settings. */
export const folderManifest = (top: string, exclude: readonly string[]) => manifestWithout(top, exclusionsFor(exclude));

function entriesOf({ entries }: Manifest): Map<string, PathEntry> {
  return new Map(
    entries.filter(isLive).map(({ path, kind, executable, digest }) => {
      const fileMode = executable ? 'executable' : 'file';
      return [path, { mode: kind === 'symlink' ? kind : fileMode, id: digest }];
    }),
  );
}

function refuseUncovered(base: Manifest, paths: Iterable<string>) {
  const scope = scopeOf(base);
  const unknown = [...paths].filter((path) => !scope.covers(path) && !isBundlePath(path));
  if (unknown.length === 0) return;
  const message = `The base manifest does not cover ${someQuoted(unknown)}, so a change there could not be seen.`;
  const hint = 'Derive it with `--include .`, or list those paths under "exclude" in the settings.';
  throw new EvidenceError('manifest.base', message, { hint });
}

function listOfChanges(differences: readonly Difference[]): string {
  const lines = differences.map((difference) => `${kindOfChange(difference)} ${visibleLine(difference.path)}\n`);
  return `Without Git the earlier content is not kept. These paths changed:\n\n${lines.join('')}`;
}

export function folderSource(top: string, base: Manifest, exclude: readonly string[]): SnapshotSource {
  const exclusions = exclusionsFor(exclude);
  const scope = scopeOf({ declared_roots: ['.'], exclusions });
  const was = new Map([...entriesOf(base)].filter(([path]) => scope.covers(path)));
  async function scan() {
    const now = entriesOf(await manifestWithout(top, [...exclusions, ...base.exclusions]));
    refuseUncovered(base, now.keys());
    const differences = Array.from(new Set([...was.keys(), ...now.keys()]), (path) => ({
      path,
      before: was.get(path),
      after: now.get(path),
    }))
      // A removed bundle can no longer be read, so its name has to do.
      .filter(({ path, before, after }) => !isSameEntry(before, after) && (after ?? !isBundlePath(path)));
    return { now, differences: differences.sort(byPath) };
  }
  return async () => {
    const { now, differences } = await scan();
    // Windows has no execute bits. The manifests record none there, and are compared with the folder in the same way.
    const folder = { ...openFolder(top, 'the project'), name: FOLDER_NAME, blind: [] };
    return {
      baseId: base.canonical_manifest_digest,
      differences,
      folder,
      entry: (path) => Promise.resolve(now.get(path)),
      read: async (_, path) => (await folder.open(path)).read(),
      digestOf: ({ id }) => Promise.resolve(id),
      basePaths: () => Promise.resolve([...was.keys()]),
      async lookUp(path) {
        if (isRegular(now.get(path))) return { kind: 'file', lines: await countLines(await folder.open(path)) };
        if (now.has(path) || was.has(path)) return { kind: 'file', lines: Infinity };
        return foldersAbove([...now.keys(), ...was.keys()]).has(path) ? { kind: 'folder' } : undefined;
      },
      patchOf: (some) => ({
        lineCounts: () => Promise.resolve(new Map()),
        // A plain folder has no old content to compare with, so each line of a changed file counts as added.
        async addedText() {
          const files = some.filter(({ after }) => isRegular(after));
          const contents = await pMap(files, async ({ path }) => (await folder.open(path)).read(), {
            concurrency: READS_AT_ONCE,
          });
          return Buffer.concat(contents).toString();
        },
        write: (file) => writeFile(file, listOfChanges(some)),
      }),
      rescan: async () => (await scan()).differences,
    };
  };
}
