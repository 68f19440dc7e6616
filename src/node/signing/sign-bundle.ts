import { readFile, realpath } from 'node:fs/promises';
import { signaturePath, storedBytes } from '../../lib/contracts/store-layout.ts';
import { packBundle } from '../../lib/create/bundle.ts';
import { EvidenceError, fileConflict } from '../../lib/errors.ts';
import { readBundle } from '../../lib/inputs/bundle.ts';
import { isIn, isOk } from '../../lib/rules/check.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { verify } from '../../lib/verify.ts';
import { quote } from '../../lib/wording.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { updateFile } from '../disk/lock.ts';
import { cannotRead } from '../system-errors.ts';
import { signVerdict } from './sign.ts';

export interface SignOptions {
  signal?: AbortSignal;
  /** Called once the evidence is known to hold, before the key is used. */
  onVerified?: (verification: Verification) => void;
}

export interface SignedBundle {
  verdictDigest: string;
  fingerprint: string;
  /** The key had signed this verdict already, so the bundle is as it was. */
  existed: boolean;
}

async function readIntactBundle(path: string) {
  const bytes = await readFile(path).catch((error: unknown) => Promise.reject(cannotRead('', path, error)));
  const verification = await verify({ inputs: [memoryFile('bundle.tar.gz', bytes)] }, { hasher: nodeHasher });
  // A bundle holds no project, and a signature of a kind that cannot be checked here harms no other.
  const checks = verification.checks.filter(
    (check) => !isOk(check) && !isIn(check, 'subject') && !(isIn(check, 'signature') && check.status === 'unchecked'),
  );
  const files = (await readBundle(bytes))?.files;
  const [record, ...others] = verification.verdicts.filter((each) => each.selected);
  if (checks.length === 0 && files && record?.verdict && others.length === 0)
    return { verification, files, record, verdict: record.verdict };
  const why = checks.length > 0 ? 'its evidence does not hold' : 'it is not a bundle of one verdict and nothing else';
  const hint = 'Sign a bundle as `validate` or `bundle` wrote it.';
  throw new EvidenceError('store.incomplete', `${quote(path)} was not signed: ${why}.`, { hint, checks });
}

/**
 * Adds a signature to a bundle whose evidence holds. The bundle is replaced in one step, and keeps its other signatures.
 * `key` takes what Git's `user.signingkey` does.
 *
 * @example
 * ```ts
 * import { signBundle } from 'agentops-evidence/node';
 *
 * const { fingerprint } = await signBundle('.evidence/1f2e3d4c5b6a.tar.gz', 'id_ed25519');
 * ```
 */
export async function signBundle(
  path: string,
  key: string,
  { signal, onVerified }: SignOptions = {},
): Promise<SignedBundle> {
  const first = await readIntactBundle(path);
  onVerified?.(first.verification);
  const verdictDigest = first.verdict.artifact_digest;
  const signed = await signVerdict(storedBytes(first.verdict), key, { signal });
  const { fingerprint } = signed.key;

  // A passphrase or a touch can take minutes, so the lock is taken only now, and others may have signed meanwhile.
  const isAdded = await updateFile(await realpath(path), async () => {
    const { files, record } = await readIntactBundle(path);
    if (record.digest !== verdictDigest)
      throw fileConflict(`${quote(path)} was replaced while it was being signed.`, 'Sign it again.');
    if (record.signatures.some((each) => each.fingerprint === fingerprint)) return undefined;
    let index = 0;
    while (files.has(signaturePath(verdictDigest, index))) index++;
    files.set(signaturePath(verdictDigest, index), signed.signature);
    const { content } = await packBundle(Array.from(files, ([name, bytes]) => ({ path: name, content: bytes })));
    return content;
  });
  return { verdictDigest, fingerprint, existed: !isAdded };
}
