import { parseDocument } from 'yaml';
import { utf8 } from '../../encoding/bytes.ts';
import { splitPage } from './front-matter.ts';
import { pageText } from './profile.ts';

/** A valid page, marked as deprecated with when and why. Its comments, its body and its kind of line ending stay. */
export function retiredPage(bytes: Uint8Array, retired: { at: string; reason: string }): Uint8Array {
  const { header = '', body = '' } = splitPage(pageText(bytes)) ?? {};
  const fields = parseDocument(header, { intAsBigInt: true });
  fields.set('status', 'deprecated');
  fields.set('retired', retired);
  const text = `---\n${fields.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n${body}`;
  return utf8(bytes[bytes.indexOf(0x0a) - 1] === 0x0d ? text.replaceAll('\n', '\r\n') : text);
}
