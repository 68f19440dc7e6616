import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ByteArray } from '../../lib/encoding/bytes.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { SIGNATURE_NAMESPACE, verifySignature, type SigningKey } from '../../lib/signatures/index.ts';
import { quote } from '../../lib/wording.ts';
import { checkSigningKey } from './check-key.ts';
import { runOpenSsh } from './openssh.ts';

export interface VerdictSignature {
  /** The content of the `.sig` file. */
  signature: ByteArray;
  key: SigningKey;
}

/** Through a file, as Git does it: on standard input the verdict could be read as the passphrase. */
async function runSigner(bytes: Uint8Array, keyFile: string, signal?: AbortSignal): Promise<ByteArray> {
  const folder = await mkdtemp(join(tmpdir(), 'ao-evidence-sign-'));
  try {
    const file = join(folder, 'verdict.json');
    await writeFile(file, bytes);
    const args = ['-q', '-Y', 'sign', '-n', SIGNATURE_NAMESPACE, '-f', resolve(keyFile), file];
    const { isSuccess, errors } = await runOpenSsh('ssh-keygen', args, { mayPrompt: true, signal });
    const signature = isSuccess && (await readFile(`${file}.sig`).catch(() => undefined));
    if (signature) return new Uint8Array(signature);
    const message = `ssh-keygen could not sign with ${quote(keyFile)}.${errors && ` It says: ${errors}`}`;
    const hint =
      'Check the passphrase, or that the agent or hardware key is there. Signing needs OpenSSH 8.2 or later.';
    throw new EvidenceError('signing.failed', message, { hint });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Signs a verdict's stored bytes with `ssh-keygen`, and verifies the result. `keyFile` is a private key, or the public
 * key of one in an SSH agent.
 */
export async function signVerdict(
  bytes: Uint8Array,
  keyFile: string,
  { signal }: { signal?: AbortSignal } = {},
): Promise<VerdictSignature> {
  await checkSigningKey(keyFile);
  const signature = await runSigner(bytes, keyFile, signal);
  const result = await verifySignature(signature, bytes);
  if (result.status === 'valid') return { signature, key: result.key };
  throw new EvidenceError('signing.failed', `ssh-keygen made a signature that does not verify. ${result.reason}`);
}
