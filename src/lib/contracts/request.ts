// Turns a request, such as an issue or a pull request's description, into an intent.
import { utf8 } from '../encoding/bytes.ts';
import { invalidIntent } from '../errors.ts';
import { shorten } from '../wording.ts';
import { parseIntent, type Intent } from './intent.ts';

const WHOLE_REQUEST = 'The change does all that the request asks.';

/** Such an intent's first criterion covers all of its text. */
export const isRequest = ({ criteria }: Pick<Intent, 'criteria'>) => criteria[0]?.text === WHOLE_REQUEST;

/**
 * The request is kept whole. The criterion comes before it, where no code fence or comment that it leaves open can hide
 * it. The same request always gives the same bytes, since the gate compares their digest.
 */
export function intentOfRequest(request: string) {
  if (request.trim() === '') throw invalidIntent('The request is empty.', 'Say what the change must do.');
  // A request is text and no file, and a forge or a shell may change its line ends on the way.
  const text = request
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .trimEnd();
  const title = JSON.stringify(shorten(parseIntent(text.trim().replace(/\n.*/s, '')).title, 200));
  return utf8(`---\ntitle: ${title}\n---\n\n- AC-0: ${WHOLE_REQUEST}\n\n# Request\n\n${text}\n`);
}
