// One small change and its evidence. Each builder computes the digest after it applies `fields`, so only the intended rule breaks.
import { bytesOf, type Scenario } from '../../../lib/inputs/scenario.ts';
import {
  byCodePoint,
  canonical,
  file,
  folder,
  json,
  link,
  loose,
  script,
  sha256,
  stored,
  type Entry,
  type Folder,
} from './files.ts';

export type Fields = Record<string, unknown>;

export const INTENT = '# Greet by name\n\nAC-1: greet("Ada") returns "Hello, Ada".\n';
export const GREET = file('src/greet.js', 'export const greet = (name) =>\n  `Hello, ${name}`;\n');
export const INDEX = file('src/index.js', "export * from './greet.js';\n");
export const FILES = [GREET, INDEX];
export const RUN = script('src/run.sh');
export const LINK = link('src/main.js', 'index.js');
export const OTHER_DIGEST = sha256('something else');

export const listed = (entry: Entry) => ({
  path: entry.path,
  kind: entry.kind ?? 'file',
  executable: entry.kind === 'symlink' || (entry.executable ?? false),
  digest: sha256(bytesOf(entry)),
});
export const deleted = (path: string, executable = false) => ({ path, kind: 'deletion', executable });

export function manifestWith({ git_metadata, ...fields }: Fields) {
  const body = {
    schema_version: 'subject-manifest.v1',
    declared_roots: ['src'],
    exclusions: [],
    entries: FILES.map(listed),
    ...fields,
  };
  return { ...body, git_metadata, canonical_manifest_digest: sha256(canonical(body)) };
}

export type SealedManifest = ReturnType<typeof manifestWith>;

export interface Scope {
  roots?: string[];
  exclusions?: string[];
  base?: SealedManifest;
  deletions?: ReturnType<typeof deleted>[];
}

/** Lists exactly `files`, in order. It does not apply the scope to them. */
export const manifestOf = (files: Entry[], { roots = ['src'], exclusions = [], base, deletions = [] }: Scope = {}) =>
  manifestWith({
    declared_roots: roots.toSorted(byCodePoint),
    exclusions: exclusions.toSorted(byCodePoint),
    entries: [...files.map(listed), ...deletions].sort((a, b) => byCodePoint(a.path, b.path)),
    base_manifest_digest: base?.canonical_manifest_digest,
  });

export const MANIFEST = manifestOf(FILES);
export const CRITERION = { id: 'AC-1', result: 'PASS', evidence_refs: ['test:greet'] };
export const FINDING = { id: 'F-1', summary: 'The comma is missing.', evidence_refs: ['src/greet.js:2'] };
export const FAIL = { verdict: 'FAIL', criteria: [{ ...CRITERION, result: 'FAIL' }], findings: [FINDING] };

export function verdictWith(fields: Fields = {}) {
  const body = {
    schema_version: 'verdict.v2',
    acceptance_digest: sha256(INTENT),
    subject_manifest_digest: MANIFEST.canonical_manifest_digest,
    author_context_id: 'author-1',
    validator_context_id: 'validator-1',
    freshness_attestation: { source: 'runtime', attester_identity: 'runner-1' },
    verdict: 'PASS',
    criteria: [CRITERION],
    findings: [],
    evidence_refs: ['test:all'],
    checked: ['src'],
    not_checked: [],
    validated_at: '2026-09-09T12:00:00Z',
    ...fields,
  };
  return { ...body, artifact_digest: sha256(canonical(body)) };
}

export type SealedVerdict = ReturnType<typeof verdictWith>;

export const verdictOn = (manifest: SealedManifest, fields?: Fields) =>
  verdictWith({ subject_manifest_digest: manifest.canonical_manifest_digest, ...fields });

export const VERDICT = verdictWith();
export const FAILED = verdictWith(FAIL);

export const verdictFile = (fields?: Fields) => json('verdict.json', verdictWith(fields));
export const intentFile = loose('intent.md', INTENT);
export const manifestFile = (manifest: object = MANIFEST) => json('manifest.json', manifest);
export const project = (entries = FILES, blind?: Folder['blind']) => folder('project', entries, blind);

/** A PASS on `files` with its intent, its manifest and any base: all but the subject. */
export function judged(files = FILES, scope: Scope = {}, fields?: Fields) {
  const manifest = manifestOf(files, scope);
  const base = scope.base ? [json('base.json', scope.base)] : [];
  return [json('verdict.json', verdictOn(manifest, fields)), intentFile, manifestFile(manifest), ...base];
}

/** A PASS on the files `was`, and a project that holds the files `now`. */
export const compared = (was: Entry[], now: Entry[], scope?: Scope) => [...judged(was, scope), project(now)];

/** The whole chain, with `fields` set in its verdict and `entries` in its project. */
export const wholeChain = (fields?: Fields, entries?: Entry[]) => [
  verdictFile(fields),
  intentFile,
  manifestFile(),
  project(entries),
];

export const besideChain = (...inputs: Scenario['inputs']) => [...wholeChain(), ...inputs];

/** The inputs, with the user's pin on this verdict. */
export const pinnedTo = (verdict: SealedVerdict, inputs: Scenario['inputs']) => ({
  inputs,
  expect: verdict.artifact_digest,
});

/** The files of an evidence store that holds the intent. */
export const storeOf = (verdicts: SealedVerdict[], manifests = [MANIFEST], manifestFolder = 'manifests') => [
  file(`intents/sha256/${sha256(INTENT)}.intent`, INTENT),
  ...manifests.map((each) => file(`${manifestFolder}/${each.canonical_manifest_digest}.json`, stored(each))),
  ...verdicts.map((each) => file(`verdicts/sha256/${each.artifact_digest}.json`, stored(each))),
];
