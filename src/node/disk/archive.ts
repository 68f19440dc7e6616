import { closeSync, fstatSync, openSync, type Stats } from 'node:fs';
import type { Bytes } from '../../lib/sources/input.ts';
import { asPromise, assertUnchanged, READ_FLAGS } from './file.ts';
import { hashAll } from './hash-files.ts';
import { MEMBER_FIELDS } from './hash-job.ts';
import { nodeInflater } from './inflater.ts';

/** What makes a file on the disk quicker to read, should it be an archive. */
export function archiveSupport(path: string, stats: Stats): Pick<Bytes, 'inflater' | 'hashPacked'> {
  if (!nodeInflater) return {};
  return {
    inflater: nodeInflater,
    async hashPacked(files, hashing) {
      const members = new Float64Array(files.length * MEMBER_FIELDS);
      files.forEach(({ start, packedSize, size, crc }, at) =>
        members.set([start, packedSize, size, crc], at * MEMBER_FIELDS),
      );
      const descriptor = await asPromise(() => openSync(path, READ_FLAGS));
      try {
        const hashes = await hashAll({ descriptor, members }, hashing);
        assertUnchanged(stats, fstatSync(descriptor));
        return hashes;
      } finally {
        closeSync(descriptor);
      }
    },
  };
}
