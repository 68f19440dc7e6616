// A validator cites files by the paths that it was given. A verdict travels, so this machine's paths are taken out.
import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { mapStrings } from '../../lib/encoding/json-object.ts';

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The ways in which a program may write the path. */
function spellingsOf(given: string): string[] {
  const path = resolve(given);
  const paths = existsSync(path) ? [path, realpathSync.native(path)] : [path];
  return paths.flatMap((each) => [each, each.replaceAll(sep, '/'), pathToFileURL(each).href, `file://${each}`]);
}

/** A short path such as `/root` may also be part of one in the project, so it counts only where a path can start. */
const MAY_START = String.raw`(?:(?<![\w.-])|(?<=(?:^|[^\w./-])-[\w-]{1,20}))`;
const patternFor = (path: string) => (path.split('/').length > 3 ? '' : MAY_START) + escaped(path);

/** Replaces each path with its name, in every string of the value. A path beneath one named '' becomes relative. */
export function withoutLocalPaths(value: unknown, named: readonly (readonly [path: string, name: string])[]): unknown {
  const real = named.filter(([path]) => resolve(path) !== resolve('/'));
  const names = new Map(real.flatMap(([path, name]) => spellingsOf(path).map((each) => [each, name] as const)));
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(String.raw`(${longestFirst.map(patternFor).join('|')})(?![\w-])([/\\]*)`, 'g');
  function rename(_: string, path: string, slashes: string) {
    const name = names.get(path);
    if (name) return name + slashes.slice(0, 1);
    return slashes ? '' : '.';
  }
  return mapStrings(value, (text) => text.replace(pattern, rename));
}
