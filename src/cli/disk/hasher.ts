import { createHash, type Hash } from 'node:crypto';
import type { Hasher, RunningHash } from '../../lib/encoding/sha256.ts';

export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

function running(hash: Hash): RunningHash {
  return {
    update: (bytes) => void hash.update(bytes),
    copy: () => running(hash.copy()),
    digest: () => hash.digest('hex'),
  };
}

/** SHA-256 from `node:crypto`. */
export const nodeHasher: Hasher = {
  digest: (bytes) => Promise.resolve(sha256(bytes)),
  begin: () => Promise.resolve(running(createHash('sha256'))),
};
