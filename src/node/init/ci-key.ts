// The key with which CI signs its verdicts.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EvidenceError } from '../../lib/errors.ts';
import { SIGNATURE_NAMESPACE } from '../../lib/signatures/envelope.ts';
import { runOpenSsh } from '../signing/openssh.ts';
import { homeOf } from '../user-folder.ts';

/** It has no passphrase, since nobody is there to type one. `line` is for an allowed-signers file. */
export async function makeCiKey(env = process.env) {
  const folder = join(homeOf({ env }), '.ssh');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, `ao-evidence-ci-${randomUUID().slice(0, 8)}`);
  const { isSuccess, errors } = await runOpenSsh('ssh-keygen', ['-t', 'ed25519', '-N', '', '-C', 'ci', '-f', file]);
  if (!isSuccess) throw new EvidenceError('signing.failed', `No key could be made for CI: ${errors}`);
  return { file, line: `ci namespaces="${SIGNATURE_NAMESPACE}" ${readFileSync(`${file}.pub`, 'utf8').trim()}` };
}
