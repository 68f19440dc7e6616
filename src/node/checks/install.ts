// The record of what `setup` last installed in a clean checkout, which says whether its packages can be used again.
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { isOnce, setupCommandOf, type SetupEntry } from '../../lib/contracts/settings-schema.ts';
import { attempt } from '../../lib/errors.ts';
import { fileName, foldersAbove, isAtOrUnder, parentOf } from '../../lib/paths.ts';
import { sha256 } from '../disk/hasher.ts';
import { locate } from '../disk/locate.ts';
import type { TrackedFile } from '../git/tree.ts';
import { installScriptsOf, parsePackage } from '../project/node-packages.ts';
import { PACKAGE_FOLDERS } from './checkout-folder.ts';
import type { CheckoutLocation } from './checkout-location.ts';

/** Manifests, lock files, and the settings and patches of package managers, in any folder. */
const DEPENDENCY_FILES = [
  /package\.json5?|package-lock\.json|npm-shrinkwrap\.json|\.npmrc|binding\.gyp|\.nvmrc|\.node-version/,
  /pnpm-(lock|workspace)\.yaml|\.pnpmfile\.[cm]js|yarn\.lock|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.+/,
  /bun\.lockb?|bunfig\.toml|deno\.(jsonc?|lock)|patches\/.+\.(patch|diff)|\.tool-versions|\.?mise\.toml/,
  /pyproject\.toml|setup\.(py|cfg)|[^/]*(requirements|constraints)[^/]*\.(txt|in)|requirements\/.+\.(txt|in)/,
  /(uv|poetry|pdm|pixi)\.(lock|toml)|pylock[^/]*\.toml|Pipfile(\.lock)?|pip\.conf|environment\.ya?ml|\.python-version/,
  /Cargo\.(toml|lock)|\.cargo\/config(\.toml)?|go\.(mod|sum|work)|composer\.(json|lock)|Gemfile(\.lock)?|[^/]+\.gemspec/,
  /pom\.xml|[^/]+\.(gradle(\.kts)?|[cf]sproj)|packages\.lock\.json|mix\.(exs|lock)/,
];
const DEPENDENCY_FILE = new RegExp(`(^|/)(${DEPENDENCY_FILES.map(({ source }) => source).join('|')})$`);

/**
 * The files that decide what an install gives. `commands` are the installs in `setup`. The files that they name count, as
 * do those of a package's install scripts.
 */
function dependencyFilesAmong(files: readonly TrackedFile[], top: string, commands: readonly string[]) {
  const pathsIn = (folder: string, texts: readonly string[]) =>
    texts.flatMap((text) => text.split(/[\s"'=;&|<>()]+/)).map((word) => posix.join(folder, word));
  const named = new Set(pathsIn('', commands));
  // A package from a local folder or archive may be copied when it is installed.
  const local = new Set<string>();
  for (const { path } of files.filter((file) => posix.basename(file.path) === 'package.json')) {
    const text = attempt(() => new TextDecoder().decode(readFileSync(join(top, path)))) ?? '';
    for (const each of pathsIn(parentOf(path), installScriptsOf(parsePackage(text)?.scripts))) named.add(each);
    for (const [, each = ''] of text.matchAll(/"file:([^"]+?)\/?"/g)) local.add(posix.join(parentOf(path), each));
  }
  return files.filter(
    ({ path, mode }) =>
      mode === 'submodule' ||
      DEPENDENCY_FILE.test(path) ||
      named.has(path) ||
      named.has(path.replace(/(\/index)?\.[cm]?[jt]s$/, '')) ||
      isAtOrUnder(path, local),
  );
}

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
