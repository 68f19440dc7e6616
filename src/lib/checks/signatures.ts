import { storedBytes } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { SignatureFile } from '../discover/evidence.ts';
import { failed, ok, unchecked, type Check } from '../rules/check.ts';
import { findSigner, type AllowedSigner } from '../signatures/allowed-signers.ts';
import { verifySignature } from '../signatures/verify.ts';
import { quote, someQuoted } from '../wording.ts';

export type Signers = readonly AllowedSigner[];

export interface SignatureRecord {
  file: string;
  bytes?: Uint8Array;
  status: 'valid' | 'invalid' | 'unsupported';
  /** Of a valid signature's key, as `ssh-keygen -l` prints it. */
  fingerprint?: string;
  /** Whom the allowed signers name for that key. Empty without a list, or if it does not allow the key. */
  principals: string[];
  /** Why the signature does not hold, or why the list does not allow its key. */
  reason?: string;
}

function checkValid({ file, status, fingerprint = '', reason = '' }: SignatureRecord): Check {
  if (status === 'valid') return ok('signature.valid', `The signature by ${quote(fingerprint)} is valid.`, { file });
  if (status === 'invalid') return failed('signature.valid', reason, { file });
  const hint = 'Check it with `ao-evidence verify BUNDLE`, or have it signed with another kind of key.';
  return unchecked('signature.valid', reason, { file, hint });
}

function checkSigner(signatures: readonly SignatureRecord[]): Check[] {
  const principals = [...new Set(signatures.flatMap((each) => each.principals))];
  if (principals.length > 0) return [ok('signature.signer', `Signed by ${someQuoted(principals)}.`)];
  if (signatures.some(({ status }) => status === 'unsupported')) {
    const hint = 'Check it with `ao-evidence verify BUNDLE --signers FILE`.';
    return [unchecked('signature.signer', 'A signature could not be checked, so its signer is not known.', { hint })];
  }
  const valid = signatures.filter(({ status }) => status === 'valid');
  if (valid.length > 0)
    return valid.map(({ file, reason = '', fingerprint }) =>
      failed('signature.signer', reason, { file, found: fingerprint }),
    );
  return [
    failed('signature.signer', signatures.length ? 'The verdict has no valid signature.' : 'The verdict is unsigned.'),
  ];
}

export async function checkSignatures(
  files: readonly SignatureFile[],
  verdict: Verdict,
  signers?: Signers,
  now?: number,
) {
  async function judge({ label: file, bytes }: SignatureFile): Promise<SignatureRecord> {
    const result = await verifySignature(bytes ?? new Uint8Array(), storedBytes(verdict));
    if (result.status !== 'valid') return { file, bytes, status: result.status, principals: [], reason: result.reason };
    const valid = { file, bytes, status: result.status, fingerprint: result.key.fingerprint };
    const signer = signers && findSigner(signers, result.key, now);
    if (signer?.status === 'allowed') return { ...valid, principals: signer.principals };
    return { ...valid, principals: [], reason: signer?.reason };
  }
  const signatures = await Promise.all(files.map(judge));
  return { signatures, checks: [...signatures.map(checkValid), ...(signers ? checkSigner(signatures) : [])] };
}
