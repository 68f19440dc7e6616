// The third step follows each verdict to its intent, its manifest, the files that it cites and the subject.
import {
  sealedVerdict,
  selectedAmong,
  type Evidence,
  type ManifestEvidence,
  type VerdictEvidence,
} from '../discover/evidence.ts';
import { inFile, isInTree, type ManifestFile } from '../inputs/load-files.ts';
import type { Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { checkCitedFiles } from './cited-files.ts';
import { checkCriteria, checkIntent } from './intent.ts';
import { checkBase, checkManifest } from './manifest.ts';
import { checkSignatures, type Signers } from './signatures.ts';
import { checkSubjects, WITHOUT_MANIFEST, type SubjectResult } from './subjects.ts';
import { checkVerdictFiles } from './verdict-selection.ts';
import { warningsOf } from './warnings.ts';

/** Its `checks` are those of its intent and its manifest, and all the others that belong to this verdict. */
type VerdictResult = NonNullable<Awaited<ReturnType<typeof checkVerdict>>>;

export interface Results {
  /** For each verdict whose digest holds, history included. */
  readonly verdicts: ReadonlyMap<VerdictEvidence, VerdictResult>;
  readonly bases: ReadonlyMap<ManifestEvidence, readonly Check[]>;
  readonly subjects: ReadonlyMap<ManifestFile, SubjectResult>;
  /** Those that count: the selected verdicts' and their manifests'. */
  readonly checks: readonly Check[];
}

export interface Requirements {
  changed?: readonly string[];
  signers?: Signers;
  /** When a key must be allowed, in milliseconds since 1970. The present unless given. */
  now?: number;
}

async function checkVerdict(
  each: VerdictEvidence,
  { subject }: Evidence,
  { signers, now }: Requirements,
  context: RunContext,
) {
  const verdict = sealedVerdict(each);
  if (!verdict) return undefined;
  await context.yieldIfDue();
  const intent = await checkIntent(each.intent, verdict.acceptance_digest, context);
  const manifest = checkManifest(each.manifest, verdict.subject_manifest_digest);
  const signed = await checkSignatures(each.signatures, verdict, signers, now);
  const checks = [
    ...intent,
    ...checkCriteria(each.intent.found, verdict),
    ...manifest,
    ...checkCitedFiles(each.cited, verdict),
    ...signed.checks,
    ...(each.manifest.found ? [] : WITHOUT_MANIFEST.checks),
  ];
  const warnings = await warningsOf(each, verdict, each.selected ? subject.place : undefined, context);
  return { intent, manifest, signatures: signed.signatures, warnings, checks };
}

export async function checkEvidence(evidence: Evidence, required: Requirements, context: RunContext): Promise<Results> {
  const manifests = [
    ...new Set([...evidence.manifests, ...evidence.verdicts.flatMap((each) => each.manifest.found ?? [])]),
  ];
  const manifestFiles = manifests.map(({ file }) => file);
  const subjects = await checkSubjects(evidence.subject, manifestFiles, required.changed, context);
  const bases = new Map(manifests.map((each) => [each, checkBase(each)]));
  const verdicts = new Map<VerdictEvidence, VerdictResult>();
  for (const each of evidence.verdicts) {
    const result = await checkVerdict(each, evidence, required, context);
    if (result) verdicts.set(each, result);
  }

  const selected = selectedAmong(evidence.verdicts);
  // A loose manifest has its own checks already.
  const inTrees = new Set(
    evidence.manifests.flatMap(({ file, base }) => [file, base.found ?? []].flat()).filter(isInTree),
  );
  const checks = [
    ...selected.flatMap(checkVerdictFiles),
    ...selected.flatMap((each) => verdicts.get(each)?.checks.map((check) => ({ ...check, verdict: each.id })) ?? []),
    ...[...inTrees].flatMap((file) => inFile(file, file.reading.checks)),
    ...evidence.manifests.flatMap((each) => [...(bases.get(each) ?? []), ...(subjects.get(each.file)?.checks ?? [])]),
  ];
  return { verdicts, bases, subjects, checks };
}
