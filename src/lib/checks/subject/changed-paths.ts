import { failed, ok, unchecked, type Check } from '../../rules/check.ts';
import { isLive, type Manifest } from '../../contracts/manifest-schema.ts';
import { utf8 } from '../../encoding/bytes.ts';
import { foldersAbove, joinPath, parentOf, pathFault, pathsOf } from '../../paths.ts';
import type { Place } from '../../sources/tree.ts';
import { amount, count } from '../../wording.ts';
import { scopeOf } from '../../contracts/scope.ts';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git puts an unusual path in double quotes, with C escapes and its UTF-8 bytes in octal. */
function unquote(line: string): string {
  if (!/^".*"$/s.test(line)) return line;
  const bytes = Array.from(line.slice(1, -1).matchAll(/\\([0-7]{3})|\\(.)|[^\\]+/gs), ([text, octal, escaped]) =>
    octal ? [parseInt(octal, 8)] : [...utf8(escaped ? (ESCAPES[escaped] ?? escaped) : text)],
  );
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(new Uint8Array(bytes.flat()));
}

/**
 * The paths in the output of `git diff --name-only`, with or without `-z`.
 *
 * @example
 * ```ts
 * import { parseChangedPaths } from 'agentops-evidence';
 *
 * parseChangedPaths('src/a.js\nsrc/b.js\n'); // ['src/a.js', 'src/b.js']
 * ```
 */
export function parseChangedPaths(text: string): string[] {
  const list = text.replace(/^\ufeff/, '');
  const paths = list.includes('\0') ? list.split('\0') : list.split(/\r?\n/).map(unquote);
  return paths.filter((path) => path.trim() !== '').map((path) => path.replace(/^(\.\/)+/, ''));
}

/** A line of `--name-status`, `--numstat`, `--raw` or `git status --short`; JSON; an indented line; UTF-16 misread. */
const NO_PATH = /\t|^([MTADRCU][MTADRCU ]|\?\?|!!) |^\["|^\s|\s$|\ufffd/;

/** Under the root `.` any text is in scope, so a list in the wrong form would pass. So would several paths on one line. */
function isGarbled(line: string, listed: ReadonlySet<string>): boolean {
  const parts = line.split(/[ ,]/).filter((part) => listed.has(part) || /[./]/.test(part));
  const isSeveral = parts.length > 1 && parts.some((part) => listed.has(part));
  return isSeveral || NO_PATH.test(line) || pathFault(line) !== undefined;
}

/** Git lists a folder as changed only if it is a submodule. */
async function foldersAmong(paths: readonly string[], { tree, top }: Place): Promise<string[]> {
  const folders = new Set<string>();
  for (const parent of new Set(paths.map(parentOf))) {
    // The walk has reported a folder in scope that cannot be listed, and any other is gone.
    const children = await tree.list(parent ? joinPath(top, parent) : top).catch(() => []);
    for (const { name, kind } of children) if (kind === 'folder') folders.add(joinPath(parent, name));
  }
  return paths.filter((path) => folders.has(path));
}

export async function checkCoverage(manifest: Manifest, changed: readonly string[], subject?: Place): Promise<Check[]> {
  if (changed.length === 0) {
    const hint = 'See whether the command that made the list failed, for example on a branch that was not fetched.';
    return [unchecked('subject.coverage', 'The list of changed paths is empty.', { hint })];
  }
  const scope = scopeOf(manifest);
  const listed = new Set(pathsOf(manifest.entries));
  const deleted = new Set(pathsOf(manifest.entries.filter((entry) => !isLive(entry))));
  const leavesTree = (path: string) => /^\/|(^|\/)\.\.(\/|$)/.test(path);
  const paths = [...new Set(changed)];
  const unjudged = paths.filter((path) => leavesTree(path) || !(scope.covers(path) || deleted.has(path)));
  if (unjudged.length > 0) {
    const message = 'This path changed, but it is outside the manifest’s scope and was never judged.';
    return unjudged.map((path) => failed('subject.coverage', message, { path }));
  }
  const filled = foldersAbove(pathsOf(manifest.entries.filter(isLive)));
  const unlisted = paths.filter((path) => !listed.has(path) && !filled.has(path));
  const garbled = unlisted.find((path) => isGarbled(path, listed));
  if (garbled !== undefined) {
    const hint = 'Give the output of `git diff --name-only` as it is, in UTF-8.';
    return [
      unchecked('subject.coverage', 'This line of the list is not a path as Git prints one.', { path: garbled, hint }),
    ];
  }
  const submodules = subject ? await foldersAmong(unlisted, subject) : [];
  if (submodules.length > 0) {
    const message =
      'This changed path is a folder with no judged file in it, as a submodule is until it is checked out.';
    const hint = 'Check the submodule out, both where the manifest is derived and here.';
    return submodules.map((path) => unchecked('subject.coverage', message, { path, hint }));
  }
  const absent =
    unlisted.length > 0
      ? ` ${amount(unlisted.length)} not in the manifest: deleted, or listed from another folder.`
      : '';
  return [ok('subject.coverage', `${count(paths.length, 'changed path')}, all in scope.${absent}`)];
}
