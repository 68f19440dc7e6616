// Which of a checkout's files decide what an install gives.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt } from '../../lib/errors.ts';
import { isAtOrUnder, parentOf } from '../../lib/paths.ts';
import type { TrackedFile } from '../git/tree.ts';
import { installScriptsOf, parsePackage } from '../project/node-packages.ts';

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

/** `commands` are the installs in `setup`. The files that they name count, as do those of a package's install scripts. */
export function dependencyFilesAmong(files: readonly TrackedFile[], top: string, commands: readonly string[]) {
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
