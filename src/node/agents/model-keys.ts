// An agent can read its own key, and a change may talk it into quoting the key in an answer that is then published.
import { mapStrings } from '../../lib/encoding/json-object.ts';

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
