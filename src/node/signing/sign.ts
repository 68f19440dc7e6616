// Signs a verdict, and keeps its signatures in a store.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { signaturePath, storedBytes } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { ByteArray } from '../../lib/encoding/bytes.ts';
import { signingFailed } from '../../lib/errors.ts';
import { SIGNATURE_NAMESPACE, verifySignature } from '../../lib/signatures/verify.ts';
import type { Store } from '../store/store.ts';
import { checkKeyFile, withKeyFile, type KeyFile } from './key.ts';
import { runOpenSsh } from './openssh.ts';

/** Through a file, as Git does it: on standard input the verdict could be read as the passphrase. */
async function runSigner(
  bytes: Uint8Array,
  { path, name, scratch }: KeyFile,
  signal?: AbortSignal,
): Promise<ByteArray> {
  const file = join(scratch, 'verdict.json');
  await writeFile(file, bytes);
  const args = ['-q', '-Y', 'sign', '-n', SIGNATURE_NAMESPACE, '-f', path, file];
  const { isSuccess, errors } = await runOpenSsh('ssh-keygen', args, { mayPrompt: true, signal });
  const signature = isSuccess && (await readFile(`${file}.sig`).catch(() => undefined));
  if (signature) return new Uint8Array(signature);
  const message = `ssh-keygen could not sign with ${name}.${errors && ` It says: ${errors}`}`;
  const hint = 'Check the passphrase, or that the agent or hardware key is there. Signing needs OpenSSH 8.2 or later.';
  throw signingFailed(message, hint);
}

/** Signs a verdict's stored bytes with `ssh-keygen`, and verifies the result. `key` is as for `checkSigningKey`. */
export async function signVerdict(
  bytes: Uint8Array,
  key: string,
  { cwd, signal }: { cwd?: string; signal?: AbortSignal } = {},
) {
  const signature = await withKeyFile(key, cwd, async (file) => {
    await checkKeyFile(file);
    return runSigner(bytes, file, signal);
  });
  const result = await verifySignature(signature, bytes);
  if (result.status === 'valid') return { signature, key: result.key };
  throw signingFailed(`ssh-keygen made a signature that does not verify. ${result.reason}`);
}

function storedSignatures(store: Store, { artifact_digest }: Verdict): Uint8Array[] {
  const signatures: Uint8Array[] = [];
  for (let next; (next = store.read(signaturePath(artifact_digest, signatures.length)));) signatures.push(next);
  return signatures;
}

export async function storeSignature(store: Store, verdict: Verdict, content: Uint8Array) {
  const known = storedSignatures(store, verdict);
  if (known.some((each) => Buffer.compare(each, content) === 0)) return;
  await store.put({ path: signaturePath(verdict.artifact_digest, known.length), content });
}

/** Adds a signature to the store, unless that key has signed the verdict already. */
export async function signStored(
  store: Store,
  verdict: Verdict,
  given: string,
  options: { cwd: string; signal?: AbortSignal },
) {
  const bytes = storedBytes(verdict);
  const { signature, key } = await signVerdict(bytes, given, options);
  for (const known of storedSignatures(store, verdict)) {
    const result = await verifySignature(known, bytes);
    if (result.status === 'valid' && result.key.fingerprint === key.fingerprint) return;
  }
  await storeSignature(store, verdict, signature);
}
