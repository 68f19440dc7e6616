// Follows each verdict's links, and gives both the checks and the records that a reader is shown.
import { isOk, worstStatus, type Check } from '../rules/check.ts';
import { remember, uniqueBy } from '../collections.ts';
import { compareInstants } from '../contracts/timestamp.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import type { Cast } from '../discover/resolve.ts';
import type { ManifestFile } from '../discover/evidence-index.ts';
import { sealedVerdict, type SuppliedVerdict } from '../discover/select-verdicts.ts';
import { inFile, type SuppliedFile } from '../inputs/load-files.ts';
import { looseArtefacts } from '../inputs/read-inputs.ts';
import type { Link, ManifestRecord, VerdictRecord } from '../verification.ts';
import type { RunContext } from '../run-context.ts';
import { linkEvidence, readCitedFiles } from './evidence.ts';
import { isIntact } from './inputs.ts';
import { readIntents } from './intent-content.ts';
import { linkIntent } from './intent.ts';
import { linkBase, linkManifest } from './manifest.ts';
import { linkSubjects, WITHOUT_MANIFEST, type SubjectLink } from './subjects.ts';

function linkFrom(checks: readonly Check[], found: unknown): Link {
  const status = worstStatus(checks);
  return status === 'failed' ? 'broken' : !found ? 'absent' : status === 'ok' ? 'holds' : 'partial';
}

function subjectState({ checks, matches }: SubjectLink): Link {
  const state = linkFrom(checks, matches !== undefined);
  return state === 'partial' && !matches && checks.length === 1 ? 'other' : state;
}

function describeManifest(
  cast: Cast,
  file: ManifestFile,
  subject: SubjectLink | undefined,
  supplied?: SuppliedVerdict,
) {
  const base = linkBase(cast, file, supplied);
  const files = base.file ? [file, base.file] : [file];
  const { manifest, digest, stated } = file.reading;
  const record: ManifestRecord = {
    file: file.label,
    digest,
    stated,
    manifest,
    base: base.file?.reading.manifest,
    link: linkFrom([...files.flatMap((each) => each.reading.checks), ...base.checks], true),
    subject: subject ? subjectState(subject) : 'absent',
    matchesSubject: subject?.matches ?? false,
  };
  return { record, files, checks: [...base.checks, ...(subject?.checks ?? [])] };
}

const decoder = new TextDecoder();

/** Real repairs have a new intent that quotes the digest of the verdict that they answer. */
function addIntents(
  records: Map<VerdictRecord, SuppliedFile | undefined>,
  bytesOf: (file: SuppliedFile) => ByteArray | undefined,
) {
  const known = new Set(Array.from(records.keys(), (record) => record.digest));
  const quotes = new Map<string, string[]>();
  for (const [record, file] of records) {
    if (!file) continue;
    const bytes = bytesOf(file);
    const text = bytes && decoder.decode(bytes);
    record.intent = { file: file.label, size: file.size, bytes, text };
    const quoted = () =>
      [...new Set(text?.match(/(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/g))].filter((digest) => known.has(digest));
    record.follows = remember(quotes, file.digest, quoted);
  }
}

/** Of verdicts from the same instant, one that the subject matches counts as the newest. */
function inTimeOrder(cast: Cast, records: VerdictRecord[]): VerdictRecord[] {
  const times = new Map(cast.verdicts.map(({ id, time }) => [id, time]));
  const rank = (record: VerdictRecord) => Number(record.manifest?.matchesSubject ?? false);
  return records.sort((a, b) => compareInstants(times.get(a.id), times.get(b.id)) || rank(a) - rank(b));
}

export async function linkChains(cast: Cast, context: RunContext) {
  const named = cast.verdicts.flatMap(
    (each) => cast.partners.manifests.get(sealedVerdict(each)?.subject_manifest_digest ?? '') ?? [],
  );
  const subjects = await linkSubjects(cast, [...new Set([...cast.manifests, ...named])], context);
  const citedFiles = await readCitedFiles(cast, context);
  const described = new Map<ManifestFile, ReturnType<typeof describeManifest>>();
  const describe = (file: ManifestFile, supplied?: SuppliedVerdict) =>
    remember(described, file, () => describeManifest(cast, file, subjects.get(file), supplied));
  const checks: Check[][] = [citedFiles.problems];
  const records = new Map<VerdictRecord, SuppliedFile | undefined>();
  const onlyAsked = cast.askedCount === 1 ? cast.verdicts.find((each) => each.asked) : undefined;
  const inQuestion = cast.manifests.map((file) => describe(file, onlyAsked));

  for (const supplied of cast.verdicts) {
    const { id, asked, files, reading } = supplied;
    const intact = isIntact(supplied);
    const record: VerdictRecord = {
      id,
      file: files[0]?.label ?? '',
      stated: reading.stated,
      digest: reading.digest,
      verdict: reading.verdict,
      intact,
      asked,
      links: { verdict: intact ? 'holds' : 'broken', intent: 'absent', manifest: 'absent', subject: 'absent' },
      cited: [],
      follows: [],
    };
    records.set(record, undefined);
    const verdict = sealedVerdict(supplied);
    if (!verdict) continue;
    await context.yieldIfDue();
    const intent = await linkIntent(cast, supplied, verdict, context);
    const manifest = linkManifest(cast, supplied, verdict);
    const evidence = linkEvidence(cast, citedFiles, verdict);
    records.set(record, intent.file);
    record.manifest = manifest.file && describe(manifest.file).record;
    record.cited = evidence.cited;
    record.links.intent = linkFrom(intent.checks, intent.file);
    record.links.manifest =
      record.manifest && manifest.checks.every(isOk) ? record.manifest.link : linkFrom(manifest.checks, manifest.file);
    record.links.subject = record.manifest?.subject ?? 'absent';
    const own = [
      ...intent.checks,
      ...manifest.checks,
      ...evidence.checks,
      ...(manifest.file ? [] : WITHOUT_MANIFEST.checks),
    ];
    if (asked) checks.push(own.map((check) => ({ ...check, verdict: id })));
  }
  addIntents(
    records,
    await readIntents(
      [...records.values()].filter((file) => file !== undefined),
      context,
    ),
  );

  // A loose manifest has its own checks already.
  const fromTrees = [...new Set(inQuestion.flatMap(({ files }) => files))].filter((file) => 'tree' in file.source);
  checks.push(
    fromTrees.flatMap((file) => inFile(file, file.reading.checks)),
    inQuestion.flatMap((each) => each.checks),
  );
  const placed = new Set([...described.values()].flatMap(({ files }) => files.map((file) => file.reading.digest)));
  const strays = looseArtefacts(cast, 'manifest').filter(
    ({ reading }) => !reading.digest || !placed.has(reading.digest),
  );
  return {
    checks: checks.flat(),
    verdicts: inTimeOrder(cast, [...records.keys()]),
    manifests: inQuestion.map(({ record }) => record),
    otherManifests: uniqueBy(strays, (file) => file.reading.digest ?? file.digest).map((file) => describe(file).record),
  };
}
