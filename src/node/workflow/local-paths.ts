// A validator cites files by the paths that it was given. A verdict travels, so this machine's paths are taken out.
import { isObject } from '../../lib/encoding/json-object.ts';

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Replaces each path with its name, in every string of the value. A path beneath one named '' becomes relative. */
export function withoutLocalPaths(value: unknown, names: ReadonlyMap<string, string>): unknown {
  const paths = [...names.keys()].filter((path) => path.length > 1).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    String.raw`(?:file://|(?<![\w.-]))(${paths.map(escaped).join('|')})(?![\w-])([/\\]?)`,
    'g',
  );
  const rename = (_: string, path: string, slash: string) => {
    const name = names.get(path);
    return name ? name + slash : slash ? '' : '.';
  };
  const clean = (part: unknown): unknown => {
    if (typeof part === 'string') return part.replace(pattern, rename);
    if (Array.isArray(part)) return part.map(clean);
    return isObject(part) ? Object.fromEntries(Object.entries(part).map(([key, each]) => [key, clean(each)])) : part;
  };
  return clean(value);
}
