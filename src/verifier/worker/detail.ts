import { changesBetween } from '../../lib/contracts/changes.ts';
import { passageFinder } from '../../lib/contracts/intent/passage.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { describeCoverage } from '../../lib/report/answers.ts';
import { summarisedVerdict } from '../../lib/report/standing-record.ts';
import type { SummaryLine } from '../../lib/report/summary-line.ts';
import { verdictLines } from '../../lib/report/verdict-lines.ts';
import type { ManifestRecord, VerdictRecord, Verification } from '../../lib/report/verification.ts';
import { INTENT_CHARACTERS, intentView } from '../../lib/review/intent-view.ts';
import { chainOf } from './chain.ts';
import { clipped, type Lists } from './lists.ts';

/** A criterion or a finding. */
type Judgment = Partial<Verdict['criteria'][number] & Verdict['findings'][number]> &
  Pick<Verdict['findings'][number], 'id' | 'evidence_refs'>;

function verdictView(verdict: Verdict, { intent, cited }: VerdictRecord, lists: Lists) {
  const citedFiles = new Map(cited.map(({ reference, file }) => [reference, file]));
  const references = (items: string[]) => lists.add(items, { row: (text) => ({ text, file: citedFiles.get(text) }) });
  const find = intent?.text ? passageFinder(intent.text.slice(0, INTENT_CHARACTERS), intent.criteria ?? []) : undefined;
  const row = (judgment: Judgment) => ({
    ...judgment,
    evidence_refs: references(judgment.evidence_refs),
    /** Undefined for a finding or without an intent, and null where the intent never names the criterion. */
    passage: judgment.result && find && (find(judgment.id) ?? null),
  });
  return clipped({
    ...verdict,
    criteria: lists.add(verdict.criteria, { row }),
    findings: lists.add(verdict.findings, { row }),
    evidence_refs: references(verdict.evidence_refs),
    checked: lists.add(verdict.checked),
    not_checked: lists.add(verdict.not_checked),
    receipts: lists.add(
      cited.flatMap(({ receipt }) => receipt ?? []),
      {
        row: (receipt) => ({ ...receipt, command: receipt.command.slice(0, 200) }),
        text: ({ command }) => command.join(' '),
      },
    ),
  });
}

export type VerdictView = ReturnType<typeof verdictView>;

export function manifestView({ file, digest, manifest, base }: ManifestRecord, lists: Lists) {
  if (!manifest) return undefined;
  const text = ({ path }: { path: string }) => path;
  return {
    file,
    sound: digest !== undefined,
    coverage: describeCoverage(manifest),
    roots: lists.add(manifest.declared_roots),
    exclusions: lists.add(manifest.exclusions),
    entries: lists.add(manifest.entries, { text }),
    baseDigest: manifest.base_manifest_digest,
    changes: base && lists.add(changesBetween(base, manifest), { text, group: ({ change }) => change }),
    gitMetadata: lists.add(
      Object.entries(manifest.git_metadata ?? {}).map(([key, value]) => `${key}: ${value ?? 'null'}`),
    ),
  };
}

export type ManifestView = NonNullable<ReturnType<typeof manifestView>>;

export const lineList = (lines: readonly SummaryLine[], lists: Lists) =>
  lists.add(lines, { text: ({ label, text }) => `${label} ${text}`, pageSize: 20 });

/** One verdict with the files that it names or, with no verdict, one manifest. With no id, it is the verdict that the summary shows. */
export function detailOf(verification: Verification, lists: Lists, verdictId?: string) {
  const { verdicts, manifests, otherManifests } = verification;
  const shown = summarisedVerdict(verification);
  const record = verdicts.find((each) => each.id === verdictId) ?? shown ?? verdicts.at(-1);
  const manifest = record ? record.manifest : (manifests[0] ?? otherManifests[0]);
  if (!record && !manifest) return undefined;
  const intent = record?.intent;
  return {
    verdictId: record?.id,
    intact: record?.intact ?? false,
    selected: record?.selected ?? true,
    /** The summary is of this verdict, so its lines are on the page already. */
    isSummarised: record === shown,
    lines: lineList(record ? verdictLines(record) : [], lists),
    chain: chainOf(verification, record, manifest),
    verdict: record?.verdict && verdictView(record.verdict, record, lists),
    intent: intent && intentView(intent),
    manifest: manifest && manifestView(manifest, lists),
  };
}

export type Detail = NonNullable<ReturnType<typeof detailOf>>;
