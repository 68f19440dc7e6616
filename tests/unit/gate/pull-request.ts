// A pull request in memory, for the gate's policy. A state maps each path to its text, or to `{ mode, id }`.
import { settingsSchema } from '../../../src/lib/contracts/settings-schema.ts';
import { packBundle } from '../../../src/lib/create/bundle.ts';
import { memoryFolder } from '../../../src/lib/index.ts';
import { decideGate } from '../../../src/lib/policy/gate.ts';
import { manifestOf, receiptOf, storeEntries, verdictOf } from '../../support/evidence.ts';

export const BASE_COMMIT = 'b'.repeat(40);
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
  const verdict = verdictOf(manifest, intent, {
    evidence_refs: [receipt.reference, `git-base:${BASE_COMMIT}`, ...references],
    ...fields,
  });
  const files = [
    ...storeEntries({ verdict, manifest, intent }),
    receipt,
    ...(hasBase ? [storeEntries({ verdict, manifest: before, intent })[1]] : []),
  ];
  return {
    verdict,
    receipt,
    files: files.filter((file) => file !== receipt || JSON.stringify(verdict).includes(receipt.reference)),
  };
}

export async function bundled(files) {
  const { content } = await packBundle(files.map(({ path, content }) => ({ path, content: Buffer.from(content) })));
  return Buffer.from(content).toString('latin1');
}

/** `judged` are added to the head as bundles. `judgedBase` is the state at the commit that the verdicts cite. */
export async function gate({
  base = BASE,
  head = HEAD,
  judged = [judge()],
  settings = {},
  judgedBase = base,
  signers = '',
  ...more
} = {}) {
  const withBundles = { ...head };
  for (const [index, { files }] of judged.entries()) withBundles[`.evidence/${index}.tar.gz`] = await bundled(files);
  return decideGate({
    target: 'main',
    settings: settingsSchema.parse({ ...SETTINGS, ...settings }),
    readSigners: async () => signers,
    differences: differencesBetween(base, withBundles),
    read: async (entry) => bytesOf(entry),
    head: memoryFolder('HEAD', filesOf(withBundles)),
    mergeBase: memoryFolder('base', filesOf(base)),
    entryAtHead: async (path) => entryOf(withBundles[path]),
    entryAt: async (_, path) => entryOf(judgedBase[path]),
    isInTargetHistory: async (commit) => commit === BASE_COMMIT,
    verdictsInTarget: async () => new Set(),
    evidence: [],
    ...more,
  });
}
