import { createHash, hash, type Hash } from 'node:crypto';
import type { Hasher, RunningHash } from '../../lib/encoding/sha256.ts';

export const sha256 = (content: string | Uint8Array) => hash('sha256', content, 'hex');

function running(state: Hash): RunningHash {
  return {
    update: (bytes) => void state.update(bytes),
    copy: () => running(state.copy()),
    digest: (ending = new Uint8Array()) => state.copy().update(ending).digest('hex'),
  };
}

/** SHA-256 from `node:crypto`. */
export const nodeHasher: Hasher = {
  digest: (bytes) => Promise.resolve(sha256(bytes)),
  begin: () => Promise.resolve(running(createHash('sha256'))),
};
