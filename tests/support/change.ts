// Builds the evidence of a change, with its facts and both sides of its files.
import { compareCodePoints } from '../../src/lib/encoding/canonical.ts';
import { memoryFolder, type MemoryEntry } from '../../src/lib/sources/memory.ts';
import { manifestOf, sha256, storeEntries, verdictOf } from './evidence.ts';

type Files = Record<string, string | Uint8Array>;

const entriesOf = (files: Files): MemoryEntry[] => Object.entries(files).map(([path, content]) => ({ path, content }));

export const runOf = (passed: number | null, failed = 0) => ({
  ...{ setup_failed: false, exit_code: failed > 0 ? 1 : 0, signal: null, timed_out: false, altered: false },
  counts: passed === null ? null : { passed, failed, skipped: 0 },
});

export const testCheck = (head: object, base: object, old_code: object | null = null) => ({
  ...{ id: 'test', command: ['npm', 'test'], cwd: '.', env: {}, blocking: true, receipt: null, head },
  tests: { put_back: [], base, old_tests: null, old_code },
});

export function changeOf({
  before = { 'src/greet.js': 'one\ngo away\nthree\n' } as Files,
  after = { 'src/greet.js': 'one\ngo well\nthree\n' } as Files,
  intent = '# Greet\n\n- AC-1: It greets.\n',
  references = ['src/greet.js:2'],
  reason = 'It says so.',
  facts: measured = {} as object,
  cites = [] as string[],
  fields = {} as object,
} = {}) {
  const base = manifestOf(entriesOf(before));
  const deletions = base.entries
    .filter(({ path }) => !(path in after))
    .map(({ path, executable }) => ({ path, kind: 'deletion', executable }));
  const manifest = manifestOf([], {
    base_manifest_digest: base.canonical_manifest_digest,
    entries: [...manifestOf(entriesOf(after)).entries, ...deletions].sort((a, b) => compareCodePoints(a.path, b.path)),
  });
  const facts = JSON.stringify({
    schema_version: 'ao-evidence-facts.v1',
    acceptance_digest: sha256(intent),
    subject_manifest_digest: manifest.canonical_manifest_digest,
    ...{ place: 'clean-checkout', files: [], files_left_out: 0, given_tests: [], skipped_checks: [] },
    checks: [testCheck(runOf(22), runOf(21), runOf(21, 1))],
    validators: [{ context_id: 'validator', program: 'codex', model: 'some-model' }],
    ...{ references_not_found: [], judge_files_changed: [], earlier_doubts: [] },
    ...measured,
  });
  const factsPath = `receipts/sha256/${sha256(facts)}.json`;
  const verdict = verdictOf(manifest, intent, {
    criteria: [{ id: 'AC-1', result: 'PASS', reason, evidence_refs: references }],
    evidence_refs: [`facts:${factsPath}#sha256=${sha256(facts)}`, ...cites],
    ...fields,
  });
  const entries = [
    ...storeEntries({ verdict, manifest, intent }),
    { path: `manifests/sha256/${base.canonical_manifest_digest}.json`, content: JSON.stringify(base) },
    { path: factsPath, content: facts },
  ];
  const folders = { base: memoryFolder('base', entriesOf(before)), project: memoryFolder('project', entriesOf(after)) };
  return { entries, store: memoryFolder('evidence', entries), ...folders };
}

export const linesLike = (length: number, line: (n: number) => string) =>
  Array.from({ length }, (_, n) => `${line(n)}\n`).join('');

/** Lines that take about 48 characters each in a link. */
export const noise = (seed: string, length: number) => linesLike(length, (n) => sha256(`${seed} ${n}`));

/** For `changeOf`: facts that say which files are tests. */
export function factsOn(before: Files, after: Files) {
  const files = Object.keys({ ...before, ...after })
    .sort()
    .map((path) => ({
      ...{ path, added: null, removed: null, listed: false },
      change: path in before ? (path in after ? 'modified' : 'deleted') : 'added',
      kind: path.includes('.test.') ? 'test' : 'code',
    }));
  return { facts: { files } };
}
