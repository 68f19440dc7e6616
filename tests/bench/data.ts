// The data that the suites share. Each set is made when it is first asked for.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../../src/lib/collections.ts';
import { TAR_END, tarMember } from '../unit/engine/packing.ts';
import {
  json,
  manifestOf,
  manifestOfDigests,
  packTar,
  packZip,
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

/** Of each 1,000 files one has 3 MB, 20 have 500 kB, 100 have 50 kB and the rest 2 kB: some 20 kB on average. */
export const unevenSize = (i) => (i % 1000 === 7 ? 3e6 : i % 50 === 3 ? 5e5 : i % 10 === 1 ? 5e4 : 2200);

function* filesOf(count, bytesEach) {
  for (let i = 0; i < count; i++) {
    const size = typeof bytesEach === 'function' ? bytesEach(i) : bytesEach;
    const start = (i * 7919) % (PROSE.length - size);
    yield [`pkg-${i % 20}/dir-${Math.floor(i / 1000)}/file-${i}.txt`, PROSE.subarray(start, start + size)];
  }
}

const intentOf = (task) => `# Task ${task}\n\n- AC-1: it works.\n`;
const CRITERIA = [{ id: 'AC-1', result: 'PASS', evidence_refs: ['bench'] }];

/** A verdict, its intent and a manifest of these digests. */
function writeEvidence(folder, digests) {
  const [intent, manifest] = [intentOf(0), manifestOfDigests(digests)];
  const verdict = verdictOf(manifest, { criteria: CRITERIA }, intent);
  return writeFiles(folder, { 'verdict.json': json(verdict), 'task.md': intent, 'm.json': json(manifest) });
}

const digestsOf = (files, digestOf = sha256) =>
  Object.fromEntries(files.map(([path, bytes]) => [path, digestOf(bytes)]));

function writeTar(path, files) {
  writeFileSync(path, Buffer.concat([...files.map(([name, content]) => tarMember(name, content)), TAR_END]));
  return path;
}

export function makeTree(folder, count, bytesEach) {
  const files = [...filesOf(count, bytesEach)];
  writeFiles(folder, Object.fromEntries(files));
  const digests = digestsOf(files);
  return { folder, digests, evidence: writeEvidence(`${folder}-evidence`, digests) };
}

function makeSmallFiles(path, count) {
  const files = [...filesOf(count, 2000)];
  return {
    tar: writeTar(`${path}.tar`, files),
    evidence: writeEvidence(`${path}-evidence`, digestsOf(files)),
    otherEvidence: writeEvidence(
      `${path}-other`,
      digestsOf(files, () => 'd'.repeat(64)),
    ),
  };
}

/** A sparse file, which takes no room on the disk. */
function makeOneFile(folder, mebibytes) {
  const [path] = writeFiles(folder, { 'large.bin': '' });
  truncateSync(path, mebibytes * 2 ** 20);
  const [hash, zeros] = [createHash('sha256'), Buffer.alloc(2 ** 20)];
  for (let i = 0; i < mebibytes; i++) hash.update(zeros);
  return { folder, evidence: writeEvidence(`${folder}-evidence`, { 'large.bin': hash.digest('hex') }) };
}

/** Every verdict has its own intent and its own manifest. */
function makeStore(path, count) {
  const files = Array.from({ length: count }, (_, i) => {
    const [intent, manifest] = [intentOf(i), manifestOf({ 'a.txt': String(i) })];
    const verdict = verdictOf(manifest, { validated_at: new Date(Date.UTC(2026, 0, 1, 0, i)).toISOString() }, intent);
    return [
      [`intents/sha256/${sha256(intent)}.intent`, intent],
      [`manifests/sha256/${manifest.canonical_manifest_digest}.json`, json(manifest)],
      [`verdicts/sha256/${verdict.artifact_digest}.json`, json(verdict)],
    ];
  });
  return writeTar(`${path}.tar`, files.flat());
}

function gzip(path) {
  execFileSync('gzip', ['--keep', path]);
  return `${path}.gz`;
}

const made = new Map();

export function dataIn(folder) {
  function once(name, make) {
    return (size = '') =>
      remember(made, join(folder, name + size), () => {
        const result = make(join(folder, name + size), size);
        // Writing it out later would take a core from whatever is being timed.
        execFileSync('sync');
        return result;
      });
  }
  const project = once('project', (path) => makeTree(path, 10_000, 20_000));
  const tar = once('tar', () => packTar(project().folder));
  return {
    project,
    tar,
    tarGz: once('tar-gz', () => gzip(tar())),
    zip: once('zip', () => packZip(project().folder)),
    largeFiles: once('large', (path) => makeTree(path, 500, 4_000_000)),
    smallFiles: once('small', makeSmallFiles),
    oneFile: once('one', makeOneFile),
    store: once('store', makeStore),
  };
}
