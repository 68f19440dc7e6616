// Turns a request, such as an issue or a pull request's description, into an intent.
import { utf8 } from '../encoding/bytes.ts';
import { EvidenceError } from '../errors.ts';
import { shorten } from '../wording.ts';
import { parseIntent } from './intent.ts';

/**
 * The request is kept whole. The criterion comes before it, where no code fence or comment that it leaves open can hide
 * it. The same request always gives the same bytes, since the gate compares their digest.
 */
export function intentOfRequest(request: string) {
  if (request.trim() === '')
    throw new EvidenceError('intent.invalid', 'The request is empty.', { hint: 'Say what the change must do.' });
  const title = JSON.stringify(shorten(parseIntent(request).title, 200));
  return utf8(
    `---\ntitle: ${title}\n---\n\n- AC-0: The change does all that the request asks.\n\n# Request\n\n${request.trimEnd()}\n`,
  );
}
