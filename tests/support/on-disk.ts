// Evidence and trees as real files, for a drop. It uses none of the engine, so it also serves as a second opinion.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const sha256 = (content) => createHash('sha256').update(content).digest('hex');

const sortKeys = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
export const json = (value) => JSON.stringify(value, sortKeys);

export const INTENT = '# Round prices\n\n- AC-1: 1.005 rounds\n  to 1.01.\n- AC-10: nothing else changes.\n';
export const FILES = { 'src/price.js': 'export const round = (n) => n;\n', 'src/notes.md': 'Half up.\n' };

/** `digests` is by path. */
export function manifestOfDigests(digests, fields = {}) {
  const entries = Object.keys(digests)
    .sort()
    .map((path) => ({ path, kind: 'file', executable: false, digest: digests[path] }));
  const body = { schema_version: 'subject-manifest.v1', declared_roots: ['.'], exclusions: [], entries, ...fields };
  return { ...body, canonical_manifest_digest: sha256(json(body)) };
}

export function manifestOf(files = FILES, fields = {}) {
  return manifestOfDigests(
    Object.fromEntries(Object.entries(files).map(([path, content]) => [path, sha256(content)])),
    fields,
  );
}

export function verdictOf(manifest = manifestOf(), fields = {}, intent = INTENT) {
  const body = {
    schema_version: 'verdict.v2',
    acceptance_digest: sha256(intent),
    subject_manifest_digest: manifest.canonical_manifest_digest,
    author_context_id: 'writer',
    validator_context_id: 'judge',
    freshness_attestation: { source: 'caller', attester_identity: 'pipeline' },
    verdict: 'PASS',
    criteria: ['AC-1', 'AC-10'].map((id) => ({ id, result: 'PASS', evidence_refs: ['price.test.js:3'] })),
    findings: [],
    evidence_refs: ['intent:tickets/42.md', 'subject-manifest:out/m.json', 'git:0123abc'],
    checked: ['rounding'],
    not_checked: [],
    validated_at: '2026-10-01T09:00:00Z',
    ...fields,
  };
  return { ...body, artifact_digest: sha256(json(body)) };
}

export function chainOf(manifest = manifestOf(), fields = {}) {
  return { 'verdict.json': json(verdictOf(manifest, fields)), 'task.md': INTENT, 'm.json': json(manifest) };
}

/** Returns the paths written. */
export function writeFiles(folder, files) {
  return Object.entries(files).map(([name, content]) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o644 });
    return path;
  });
}

export function writeFolder(folder, files) {
  writeFiles(folder, files);
  return folder;
}

export function packTar(folder) {
  execFileSync('tar', ['-cf', `${folder}.tar`, '-C', folder, '.']);
  return `${folder}.tar`;
}

export function packZip(folder) {
  execFileSync('zip', ['-qr', `../${basename(folder)}.zip`, '.'], { cwd: folder });
  return `${folder}.zip`;
}
