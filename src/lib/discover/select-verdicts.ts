import { groupBy, uniqueBy } from '../collections.ts';
import { earlierVerdictsOf } from '../contracts/references.ts';
import { withdrawnAmong, isPass } from '../contracts/standing.ts';
import { compareInstants, parseTimestamp } from '../contracts/timestamp.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import type { VerdictFile } from '../inputs/load-files.ts';
import { allStores, type Inputs } from '../inputs/read-inputs.ts';
import type { VerifyRequest } from '../inputs/request.ts';
import type { StoreContents } from '../inputs/stores.ts';
import { addressIn } from '../paths.ts';
import { isOk } from '../rules/check.ts';
import type { SuppliedVerdict } from './evidence.ts';

export interface Selection {
  /** What decided it: the first of these that was supplied. */
  readonly by: 'pin' | 'loose' | 'stores' | 'project';
  /** The stores whose verdicts are selected as a whole. */
  readonly stores: ReadonlySet<StoreContents>;
  /** Oldest first, history included. */
  readonly verdicts: readonly SuppliedVerdict[];
}

const idOf = (file: VerdictFile) => file.reading.digest ?? `file:${file.digest}`;

/** Oldest first. */
export function groupVerdicts(files: readonly VerdictFile[], selected: ReadonlySet<VerdictFile>): SuppliedVerdict[] {
  const verdicts = Array.from(groupBy(files, idOf), ([id, copies]): SuppliedVerdict => {
    const selectedCopies = copies.filter((file) => selected.has(file));
    const distinct = uniqueBy(selectedCopies.length ? selectedCopies : copies, (file) => addressIn(file.name, 'json'));
    const { reading } = distinct[0] as VerdictFile;
    const time = reading.verdict && parseTimestamp(reading.verdict.validated_at);
    return { id, files: distinct, reading, time, selected: selectedCopies.length > 0 };
  });
  return verdicts.sort((a, b) => compareInstants(a.time, b.time) || compareCodePoints(a.id, b.id));
}

function pinnedFiles(files: VerdictFile[], pin: string): VerdictFile[] {
  const holding = files.filter((file) => file.reading.digest === pin);
  // One that only claims the digest is checked too: its failure says why the pin does not hold.
  return holding.length
    ? holding
    : files.filter((file) => file.reading.stated === pin || addressIn(file.name, 'json') === pin);
}

const intactAmong = (files: readonly VerdictFile[]) =>
  files.flatMap(({ reading }) => (reading.checks.every(isOk) && reading.verdict) || []);

/** Leaves out the intact verdicts that are history. A broken one stays, so that its fault is reported. */
function without(files: readonly VerdictFile[], isHistory: (verdict: Verdict) => boolean): VerdictFile[] {
  return files.filter((file) => !intactAmong([file]).some(isHistory));
}

/** A bundle is about one verdict. The earlier rounds that this one cites travel with it as history. */
function withoutEarlierRounds(files: readonly VerdictFile[]): VerdictFile[] {
  const earlier = new Set(intactAmong(files).flatMap(earlierVerdictsOf));
  return without(files, ({ artifact_digest }) => earlier.has(artifact_digest));
}

/** What a PASS cites is history. Beside a PASS that stands, so is every other verdict on its files that does not. */
function withoutOverruled(files: readonly VerdictFile[]): VerdictFile[] {
  const verdicts = intactAmong(files);
  const withdrawn = withdrawnAmong(verdicts);
  const stands = (verdict: Verdict) => isPass(verdict) && !withdrawn.has(verdict.artifact_digest);
  const passedFiles = new Set(verdicts.filter(stands).map((pass) => pass.subject_manifest_digest));
  const cited = new Set(verdicts.filter(isPass).flatMap(earlierVerdictsOf));
  return without(
    files,
    (verdict) =>
      cited.has(verdict.artifact_digest) || (!stands(verdict) && passedFiles.has(verdict.subject_manifest_digest)),
  );
}

/** `loose` are the loose files that count as verdicts. */
export function selectVerdicts(inputs: Inputs, loose: VerdictFile[], { subject, expect }: VerifyRequest): Selection {
  const stores = allStores(inputs);
  const all = [...loose, ...stores.flatMap((store) => store.verdicts)];
  const select = (by: Selection['by'], files: VerdictFile[], whole: StoreContents[] = []): Selection => ({
    by,
    stores: new Set(whole),
    verdicts: groupVerdicts(all, new Set(withoutOverruled(files))),
  });
  if (expect !== undefined) return select('pin', pinnedFiles(all, expect));
  if (loose.length > 0) return select('loose', loose);

  const isBundle = ({ tree: { input } }: StoreContents) => input.type === 'file' || input.isBundle;
  const latestIn = (store: StoreContents) => (isBundle(store) ? withoutEarlierRounds(store.verdicts) : store.verdicts);
  const subjectTree = inputs.trees.find(({ input }) => input === subject)?.tree;
  const isOnItsOwn = ({ tree, verdicts, invalidVerdicts, keptInProject }: StoreContents) =>
    tree !== subjectTree && (verdicts.length > keptInProject.size || (!verdicts.length && invalidVerdicts.length > 0));
  const onTheirOwn = stores.filter(isOnItsOwn);
  if (onTheirOwn.every((store) => store.verdicts.length === 0))
    return select('project', stores.flatMap(latestIn), stores);
  return select('stores', onTheirOwn.flatMap(latestIn), onTheirOwn);
}
