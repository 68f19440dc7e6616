// Gathers the files that a result rests on, to be sent to someone else.
import { uniqueBy } from '../collections.ts';
import {
  earlierVerdictsOf,
  isCheckReceipt,
  isFactsReference,
  parseCitation,
  partsOf,
  type Part,
} from '../contracts/references.ts';
import { signaturePath, storedBytes, storePath } from '../contracts/store-layout.ts';
import { readContents, type SuppliedFile } from '../inputs/load-files.ts';
import { isIntentName } from '../inputs/names.ts';
import { isIn, isOk } from '../rules/check.ts';
import { RunContext } from '../run-context.ts';
import type { VerdictRecord, Verification } from './verification.ts';

export interface EvidenceFile {
  /** A path in a store or, for a file that fails a check, its own name. */
  path: string;
  content: Uint8Array;
}

interface EvidenceFiles {
  /** The selected verdicts, with all that they name. */
  selected: EvidenceFile[];
  /** Other verdicts on the same work, and the manifests and receipts of those. Their intents may hold what has since been taken out, so they stay behind. */
  history: EvidenceFile[];
  historyDetail: EvidenceFile[];
  /** Supplied files that fail a check, or could not be used. */
  mismatching: EvidenceFile[];
}

function relatedHistory(verdicts: readonly VerdictRecord[]): VerdictRecord[] {
  const related = new Set(
    verdicts.flatMap(({ selected, verdict, follows }) =>
      selected && verdict
        ? [verdict.acceptance_digest, verdict.subject_manifest_digest, ...earlierVerdictsOf(verdict), ...follows]
        : [],
    ),
  );
  return verdicts.filter(
    ({ selected, intact, verdict }) =>
      !selected &&
      intact &&
      verdict &&
      [verdict.artifact_digest, verdict.acceptance_digest, verdict.subject_manifest_digest].some((each) =>
        related.has(each),
      ),
  );
}

export async function evidenceFilesOf({ verdicts, checks, files, inputs }: Verification): Promise<EvidenceFiles> {
  const selected = verdicts.filter((record) => record.selected && record.digest);
  const history = relatedHistory(verdicts);
  // Other cited files are logs as a rule, and those can hold secrets.
  const receiptsOf = ({ cited }: VerdictRecord) =>
    cited
      .filter(
        ({ reference, receipt, facts }) =>
          receipt ?? facts ?? (isCheckReceipt(reference) || isFactsReference(reference)),
      )
      .flatMap(({ reference }) => parseCitation(reference)?.digest ?? []);
  const receiptDigests = new Set([...selected, ...history].flatMap(receiptsOf));
  const receipts = new Map(files.filter(({ digest }) => receiptDigests.has(digest)).map((file) => [file.digest, file]));
  const faulty = new Map(
    checks.filter((check) => !isOk(check) && !isIn(check, 'subject')).map((check) => [check.file, check]),
  );
  const mismatching = uniqueBy(files, (file) => file.name + file.digest).filter((file) => faulty.has(file.label));
  const bytesOf = await readContents([...receipts.values(), ...mismatching], new RunContext());
  // Test results hold logs too. A file of them that was cut short has no role, so it is known by that field.
  const isResults = (file: SuppliedFile) =>
    inputs.some(({ role, sha256 }) => role === 'results' && sha256 === file.digest) ||
    new TextDecoder().decode(bytesOf(file)).includes('"log_end":');

  const present = (path: string, content?: Uint8Array) => (content ? [{ path, content }] : []);
  function partFiles({ verdict, intent, manifest: record }: VerdictRecord, ...kinds: Part['kind'][]) {
    const { manifest, base } = record ?? {};
    const contentOf = ({ kind, digest }: Part) => {
      if (kind === 'intent') return intent?.bytes;
      const found = [manifest, base].find((each) => each?.canonical_manifest_digest === digest);
      if (kind === 'manifest') return found && storedBytes(found);
      const file = receipts.get(digest);
      return file && bytesOf(file);
    };
    const parts = verdict ? partsOf(verdict, manifest).filter(({ kind }) => kinds.includes(kind)) : [];
    return parts.flatMap((part) => present(part.path, contentOf(part)));
  }
  function verdictFiles(record: VerdictRecord): EvidenceFile[] {
    if (!record.verdict) return [];
    const digest = record.verdict.artifact_digest;
    return [
      { path: storePath('verdict', digest), content: storedBytes(record.verdict) },
      ...record.signatures.flatMap(({ bytes }, index) => present(signaturePath(digest, index), bytes)),
    ];
  }
  const detailFiles = (record: VerdictRecord) => partFiles(record, 'manifest', 'receipt');
  // The recipient was not told that the file is the intent, so its name has to say so.
  const nameOf = ({ name, label }: SuppliedFile) =>
    faulty.get(label)?.rule === 'chain.intent' && !isIntentName(name) ? `intent ${name}` : name;

  const own = selected.flatMap((record) => [
    ...verdictFiles(record),
    ...partFiles(record, 'intent'),
    ...detailFiles(record),
  ]);
  const isPacked = (file: SuppliedFile) =>
    selected.some(
      ({ verdict, signatures }) =>
        verdict?.acceptance_digest === file.digest || signatures.some((each) => each.file === file.label),
    ) || receiptDigests.has(file.digest);
  return {
    selected: own,
    history: history.flatMap(verdictFiles),
    historyDetail: history.flatMap(detailFiles),
    mismatching: mismatching
      .filter((file) => !isResults(file))
      .filter((file) => !isPacked(file) || faulty.get(file.label)?.rule === 'intent.address')
      .flatMap((file) => present(nameOf(file), bytesOf(file))),
  };
}

/** What a link leaves out of the evidence that was supplied. */
export const leftOutNote = ({ inputs }: Verification) =>
  inputs.some(({ role }) => role === 'results') ? 'Test results hold logs, so the link leaves them out.' : undefined;
