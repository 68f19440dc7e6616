// The browser benchmark's data. Each maker returns the paths to drop.
import { createHash } from 'node:crypto';
import { closeSync, mkdirSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import {
  chainOf,
  json,
  manifestOf,
  manifestOfDigests,
  packTar,
  sha256,
  verdictOf,
  writeFiles,
} from '../support/on-disk.ts';

/** Words in a seeded random order: it compresses about as source code does. */
function prose(length) {
  const words = Array.from({ length: 2000 }, (_, i) => sha256(String(i)).slice(0, 2 + (i % 9)));
  let [text, seed] = ['', 1];
  while (text.length < length) {
    seed = (seed * 48271) % 2147483647;
    text += words[Math.floor((seed / 2147483647) ** 4 * words.length)] + (seed % 9 ? ' ' : '\n');
  }
  return Buffer.from(text);
}

const PROSE = prose(2 ** 22);

export function makeTree(folder, count, bytesEach) {
  const digests = {};
  for (let i = 0; i < count; i++) {
    const path = `pkg-${i % 20}/dir-${Math.floor(i / 1000)}/file-${i}.txt`;
    const start = (i * 7919) % (PROSE.length - bytesEach);
    const content = PROSE.subarray(start, start + bytesEach);
    writeFiles(folder, { [path]: content });
    digests[path] = sha256(content);
  }
  return { folder, digests, evidence: writeFiles(`${folder}-evidence`, chainOf(manifestOfDigests(digests))) };
}

export function makeLargeFile(folder, gibibytes) {
  mkdirSync(folder);
  const [file, hash, block] = [
    openSync(join(folder, 'large.bin'), 'w', 0o644),
    createHash('sha256'),
    PROSE.subarray(0, 2 ** 22),
  ];
  for (let written = 0; written < gibibytes * 2 ** 30; written += writeSync(file, block)) hash.update(block);
  closeSync(file);
  return [...writeFiles(`${folder}-evidence`, chainOf(manifestOfDigests({ 'large.bin': hash.digest('hex') }))), folder];
}

/** Every verdict has its own intent and its own manifest. */
export function makeStore(folder, count) {
  for (let i = 0; i < count; i++) {
    const [intent, manifest] = [`# Task ${i}\n\n- AC-1: it works.\n`, manifestOf({ 'a.txt': String(i) })];
    const verdict = verdictOf(manifest, { validated_at: new Date(Date.UTC(2026, 0, 1, 0, i)).toISOString() }, intent);
    writeFiles(folder, {
      [`intents/sha256/${sha256(intent)}.intent`]: intent,
      [`manifests/sha256/${manifest.canonical_manifest_digest}.json`]: json(manifest),
      [`verdicts/sha256/${verdict.artifact_digest}.json`]: json(verdict),
    });
  }
  const tar = packTar(folder);
  rmSync(folder, { recursive: true });
  return [tar];
}
