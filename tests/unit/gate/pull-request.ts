// A pull request in memory, for the gate's policy. A state maps each path to its text, or to `{ mode, id }`.
import { settingsSchema } from '../../../src/lib/contracts/settings-schema.ts';
import { packBundle } from '../../../src/lib/create/bundle.ts';
import { exitCodeOf, memoryFolder } from '../../../src/lib/index.ts';
import { decideGate } from '../../../src/lib/policy/gate.ts';
import { textMerger } from '../../../src/node/git/merge-text.ts';
import { testKey } from '../../../src/site/conformance/kit/sign.ts';
import { manifestOf, problemsOf, receiptOf, sha256, storeEntries, verdictOf } from '../../support/evidence.ts';

export const BASE_COMMIT = 'b'.repeat(40);
const [MERGE_BASE, TIP] = ['d', 'e'].map((digit) => digit.repeat(40));
export const mergeText = textMerger({ PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1' });
export const INTENT = '# Greet\n\n- AC-1: It greets.\n\n## Write scope\n\n- src\n- .gitmodules\n';
export const submodule = (digit: string) => ({ mode: 'submodule', id: digit.repeat(40) });
export const BASE = {
  'README.md': 'Read me',
  'src/greet.js': 'rude',
  'src/old.js': 'old',
  'src/other.js': 'other',
  'src/lib': submodule('1'),
  'test.sh': 'test',
};
export const HEAD = { ...BASE, 'src/greet.js': 'polite', 'src/new.js': 'new', 'src/old.js': undefined };
export const SETTINGS = { signers: false, exempt: ['docs/*'], checks: [{ id: 'test', run: ['npm', 'test'] }] };

/** The id is the content itself, in Latin-1. */
const entryOf = (value) => (typeof value === 'string' ? { mode: 'file', id: value } : value);
const bytesOf = ({ id }) => new Uint8Array(Buffer.from(id, 'latin1'));

function filesOf(state) {
  return Object.entries(state).flatMap(([path, value]) => {
    const entry = entryOf(value);
    if (!entry || entry.mode === 'submodule') return [];
    return [
      {
        path,
        content: bytesOf(entry),
        kind: entry.mode === 'symlink' ? 'symlink' : 'file',
        executable: entry.mode !== 'file',
      },
    ];
  });
}

export function differencesBetween(base, head) {
  return [...new Set([...Object.keys(base), ...Object.keys(head)])]
    .sort()
    .map((path) => ({ path, before: entryOf(base[path]), after: entryOf(head[path]) }))
    .filter(({ before, after }) => before?.id !== after?.id || before?.mode !== after?.mode);
}

function factsFile(fields, manifest, intent) {
  const content = JSON.stringify({
    schema_version: 'ao-evidence-facts.v1',
    acceptance_digest: sha256(intent),
    subject_manifest_digest: manifest.canonical_manifest_digest,
    place: 'clean-checkout',
    files_left_out: 0,
    ...{ files: [], given_tests: [], checks: [], skipped_checks: [], validators: [] },
    ...{ references_not_found: [], judge_files_changed: [], earlier_doubts: [] },
    ...fields,
  });
  const path = `receipts/sha256/${sha256(content)}.json`;
  return { path, content, reference: `facts:${path}#sha256=${sha256(content)}` };
}

/** The evidence that `validate` would make. */
export function judge({
  base = BASE,
  head = HEAD,
  intent = INTENT,
  fields = {},
  references = [],
  check = {},
  baseRoots,
  hasBase = true,
  facts,
} = {}) {
  const roots = differencesBetween(base, head)
    .flatMap(({ path, after }) => (after?.mode === 'submodule' ? '.gitmodules' : path))
    .sort();
  const inScope = (state, paths = roots) => filesOf(state).filter(({ path }) => paths.includes(path));
  const before = manifestOf(inScope(base, baseRoots), { declared_roots: baseRoots ?? roots });
  const deleted = before.entries
    .filter(({ path }) => hasBase && !head[path])
    .map(({ path, executable }) => ({ path, kind: 'deletion', executable }));
  const entries = [...manifestOf(inScope(head)).entries, ...deleted].sort((a, b) => (a.path < b.path ? -1 : 1));
  const manifest = manifestOf([], {
    declared_roots: roots,
    entries,
    ...(hasBase && { base_manifest_digest: before.canonical_manifest_digest }),
  });
  const receipt = receiptOf(manifest, check);
  const measured = facts ? [factsFile(facts(receipt), manifest, intent)] : [];
  const verdict = verdictOf(manifest, intent, {
    evidence_refs: [
      receipt.reference,
      `git-base:${BASE_COMMIT}`,
      ...measured.map((each) => each.reference),
      ...references,
    ],
    ...fields,
  });
  const files = [
    ...storeEntries({ verdict, manifest, intent }),
    receipt,
    ...measured,
    ...(hasBase ? [storeEntries({ verdict, manifest: before, intent })[1]] : []),
  ];
  return {
    verdict,
    receipt,
    files: files.filter((file) => file !== receipt || JSON.stringify(verdict).includes(receipt.reference)),
  };
}

export const KEY = testKey('gate');
export const signed = (judged, by = KEY) => ({
  ...judged,
  files: [...judged.files, { path: `${judged.files[0].path}.sig`, content: by.sign(judged.files[0].content) }],
});

export const waiver = (change = {}) =>
  judge({
    intent: 'The model is down',
    fields: {
      verdict: 'NOT_PROVEN',
      validator_context_id: null,
      evidence_refs: [`git-base:${BASE_COMMIT}`, 'waiver:signed'],
    },
    ...change,
  });
export const MAY_WAIVE = { settings: { waivers: 'leads' }, lists: { leads: KEY.line('lead') } };

export async function bundled(files) {
  const { content } = await packBundle(files.map(({ path, content }) => ({ path, content: Buffer.from(content) })));
  return Buffer.from(content).toString('latin1');
}

/**
 * `judged` are added to the head as bundles. `judgedBase` is the state at the commit that the verdicts cite, and `tip`
 * that of the target, which also has the `lists` of keys.
 */
export async function gate({
  base = BASE,
  head = HEAD,
  judged = [judge()],
  settings = {},
  judgedBase = base,
  tip = base,
  lists = {},
  ...more
} = {}) {
  const withBundles = { ...head };
  for (const [index, { files }] of judged.entries()) withBundles[`.evidence/${index}.tar.gz`] = await bundled(files);
  const states = { [BASE_COMMIT]: judgedBase, [MERGE_BASE]: base, [TIP]: { ...tip, ...lists } };
  return decideGate({
    target: 'main',
    commits: { target: TIP, mergeBase: MERGE_BASE },
    settings: settingsSchema.parse({ ...SETTINGS, ...settings }),
    ownCommits: async () => [],
    mergeText,
    firstParentsSince: async function* () {
      yield { commit: TIP, parent: BASE_COMMIT };
    },
    differences: differencesBetween(base, withBundles),
    read: async (entry) => bytesOf(entry),
    head: memoryFolder('HEAD', filesOf(withBundles)),
    mergeBase: memoryFolder('base', filesOf(base)),
    entryAtHead: async (path) => entryOf(withBundles[path]),
    entryAt: async (commit, path) => entryOf(states[commit][path]),
    pathsAt: async (commit) => filesOf(states[commit]).map(({ path }) => path),
    touchedSince: async () => differencesBetween(judgedBase, tip).map(({ path }) => path),
    isInHistory: async (commit) => commit === BASE_COMMIT,
    verdictsInTarget: async () => new Set(),
    evidence: [],
    ...more,
  });
}

/** The exit code, and then each check that is not ok. */
export async function endOf(request) {
  const result = await gate(request);
  return [exitCodeOf(result), ...problemsOf(result)];
}
