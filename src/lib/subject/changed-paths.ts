import { failed, ok, unchecked, type Check } from '../check.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { utf8 } from '../encoding/bytes.ts';
import { pathFault } from '../paths.ts';
import { count } from '../wording.ts';
import { scopeOf } from './scope.ts';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git puts an unusual path in double quotes, with C escapes and its UTF-8 bytes in octal. */
function unquote(line: string): string {
  if (!/^".*"$/s.test(line)) return line;
  const bytes = Array.from(line.slice(1, -1).matchAll(/\\([0-7]{3})|\\(.)|[^\\]+/gs), ([text, octal, escaped]) =>
    octal ? [parseInt(octal, 8)] : [...utf8(escaped ? (ESCAPES[escaped] ?? escaped) : text)],
  );
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(new Uint8Array(bytes.flat()));
}

/** The paths in the output of `git diff --name-only`, with or without `-z`. */
export function parseChangedPaths(text: string): string[] {
  const list = text.replace(/^\ufeff/, '');
  const paths = list.includes('\0') ? list.split('\0') : list.split(/\r?\n/).map(unquote);
  return paths.filter((path) => path.trim() !== '').map((path) => path.replace(/^(\.\/)+/, ''));
}

/** Under the root `.` any text is in scope: also a line of `--name-status`, an indented one, or UTF-16 misread. */
const isGarbled = (path: string) => /^[A-Z]\d*\t|^\s|\s$|\ufffd/.test(path) || pathFault(path) !== undefined;

export function checkCoverage(manifest: Manifest, changed: readonly string[]): Check[] {
  const scope = scopeOf(manifest);
  const deleted = new Set(manifest.entries.filter((entry) => entry.kind === 'deletion').map((entry) => entry.path));
  const leavesTree = (path: string) => /^\/|(^|\/)\.\.(\/|$)/.test(path);
  const paths = [...new Set(changed)];
  const unjudged = paths.filter((path) => leavesTree(path) || !(scope.covers(path) || deleted.has(path)));
  const listed = new Set(manifest.entries.map((entry) => entry.path));
  const garbled = paths.find((path) => isGarbled(path) && !listed.has(path));
  if (unjudged.length === 0 && garbled !== undefined) {
    const hint = 'Give the output of `git diff --name-only` as it is, in UTF-8.';
    return [
      unchecked('subject.coverage', 'This line of the list is not a path as Git prints one.', { path: garbled, hint }),
    ];
  }
  if (unjudged.length === 0) return [ok('subject.coverage', `${count(paths.length, 'changed path')}, all in scope.`)];
  return unjudged.map((path) =>
    failed('subject.coverage', 'This path changed, but it is outside the manifest’s scope and was never judged.', {
      path,
    }),
  );
}
