// The record of what `setup` last installed in a clean checkout, which says whether its packages can be used again.
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { isOnce, setupCommandOf, type SetupEntry } from '../../lib/contracts/settings-schema.ts';
import { attempt } from '../../lib/errors.ts';
import { fileName, foldersAbove } from '../../lib/paths.ts';
import { sha256 } from '../disk/hasher.ts';
import { locate } from '../disk/locate.ts';
import type { TrackedFile } from '../git/tree.ts';
import { PACKAGE_FOLDERS } from './checkout-folder.ts';
import type { CheckoutLocation } from './checkout-location.ts';
import { dependencyFilesAmong } from './dependency-files.ts';

/** What package managers write besides the usual folders of packages. None of it is built from the project's source. */
const INSTALLERS_FILES =
  /(^|\/)(vendor|\.yarn|\.pnp\.[^/]+|\.husky|[^/]+\.egg-info|__pycache__|uv\.lock|poetry\.lock)(\/|$)/;

/** Each output has its change time, or null if it only has to exist, since tools keep their caches among the packages. */
const recordSchema = z.object({ state: z.string(), outputs: z.array(z.tuple([z.string(), z.number().nullable()])) });

export function installRecord(
  { top, folder }: CheckoutLocation,
  files: readonly TrackedFile[],
  setup: readonly SetupEntry[],
) {
  const outputs = new Map<string, boolean>();
  let hasBuilt = false;
  const file = join(folder, 'install.json');
  const installs = setup.filter(isOnce).flatMap(setupCommandOf);
  const state = sha256(JSON.stringify([setup, process.version, dependencyFilesAmong(files, top, installs)]));
  const last = attempt(() => recordSchema.parse(JSON.parse(readFileSync(file, 'utf8'))));
  const timeOf = (path: string) => attempt(() => lstatSync(locate(top, path)).ctimeMs);
  const isIntact = ([path, time]: [string, number | null]) =>
    time === null ? timeOf(path) !== undefined : timeOf(path) === time;
  const kept = last?.state === state && last.outputs.every(isIntact) ? last.outputs.map(([path]) => path) : undefined;
  // There is no record while an install may be under way, so one that fails or is killed is never used again.
  if (!kept || installs.length === 0) rmSync(file, { force: true });

  return {
    /** What the `once` entries made. It is undefined if the packages must be removed and installed again. */
    kept,

    /**
     * Notes the untracked files and folders that a `once` entry `made`, and the files among them that are not ignored. It
     * returns those that may be build output, which would go stale if it were kept.
     */
    note(made: readonly string[], notIgnored: readonly string[]): string[] {
      for (const path of notIgnored) outputs.set(path, true);
      const visible = new Set([...notIgnored, ...foldersAbove(notIgnored)]);
      const built: string[] = [];
      for (const path of made.filter((each) => !visible.has(each))) {
        if (PACKAGE_FOLDERS.includes(fileName(path)) || INSTALLERS_FILES.test(path)) outputs.set(path, false);
        else if (fileName(path) !== 'target') built.push(path);
      }
      hasBuilt ||= built.length > 0;
      return built;
    },

    save() {
      if (hasBuilt) return;
      const timed = Array.from(outputs, ([path, isTimed]) => [path, isTimed ? timeOf(path) : null]);
      writeFileSync(file, JSON.stringify({ state, outputs: timed }));
    },
  };
}
