// A validator cites files by the paths that it was given. A verdict travels, so this machine's paths are taken out.
import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { mapStrings } from '../../lib/encoding/json-object.ts';

/** Each path with the name to put in its place. */
export type LocalPaths = readonly (readonly [path: string, name: string])[];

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
export function withoutLocalPaths<Value>(value: Value, named: LocalPaths): Value {
  const real = named.filter(([path]) => resolve(path) !== resolve('/'));
  const names = new Map(real.flatMap(([path, name]) => spellingsOf(path).map((each) => [each, name] as const)));
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(String.raw`(${longestFirst.map(patternFor).join('|')})(?![\w-])([/\\]*)`, 'g');
  function rename(_: string, path: string, slashes: string) {
    const name = names.get(path);
    if (name) return name + slashes.slice(0, 1);
    return slashes ? '' : '.';
  }
  return mapStrings(value, (text) => text.replace(pattern, rename)) as Value;
}

// An agent can read its own key, and a change may talk it into quoting the key in an answer that is then published.

const KEY_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'CODEX_API_KEY',
  'OPENAI_API_KEY',
  'GEMINI_API_KEY',
  'GOOGLE_API_KEY',
];

/** A shorter value is a placeholder, and may be an ordinary word. */
const SHORTEST_KEY = 12;

/** Replaces each model key of the environment with its variable's name, in every string of the value. */
export function withoutModelKeys<Value>(value: Value, env: NodeJS.ProcessEnv): Value {
  const hide = (text: string, name: string) => {
    const key = env[name]?.trim() ?? '';
    return key.length < SHORTEST_KEY ? text : text.replaceAll(key, `[${name}]`);
  };
  return mapStrings(value, (text) => KEY_VARIABLES.reduce(hide, text)) as Value;
}
