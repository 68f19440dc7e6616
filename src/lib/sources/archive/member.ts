import { exactText } from '../../encoding/bytes.ts';
import { failed, unchecked } from '../../rules/check.ts';
import { Refusal } from '../../run-context.ts';
import type { FileHash } from '../input.ts';
import type { Content } from '../tree.ts';

/** One member of an archive. Its content can be read only until the next member is asked for. */
export interface Member extends Content {
  name: string;
  kind: 'file' | 'symlink' | 'hardlink' | 'folder' | 'other';
  /** Undefined where the archive does not say. */
  executable?: boolean;
  /** For a hard link, the member whose content it shares. */
  sameAs?: string;
  /** Where there is one, a faster way than reading it: `use` has its hash once the last member is past. */
  hashLater?: (use: (hash: FileHash) => void) => void;
}

export const damage = (message: string) => new Refusal(failed('archive.integrity', message));

export const cutShort = () => damage('The archive stops before its end. The download or the copy was cut short.');

export function unsupported(what: string): Refusal {
  const hint = 'Pack the files again with plain `tar -czf` or `git archive`.';
  return new Refusal(unchecked('input.format', `The archive ${what}, which this verifier does not read.`, { hint }));
}

/**
 * A file name from its bytes. Where they are not UTF-8, each high byte becomes an unpaired surrogate: such names stay
 * distinct, and none can equal a path in a manifest, as one with U+FFFD in it could.
 */
export function decodeName(bytes: Uint8Array): string {
  return (
    exactText(bytes) ?? Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte)).join('')
  );
}
