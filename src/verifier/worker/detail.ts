import { changesBetween } from '../../lib/contracts/changes.ts';
import { passageFinder } from '../../lib/contracts/intent/passage.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { describeCoverage } from '../../lib/report/answers.ts';
import { summarisedVerdict } from '../../lib/report/standing-record.ts';
import type { SummaryLine } from '../../lib/report/summary-line.ts';
import { verdictLines } from '../../lib/report/verdict-lines.ts';
import type { ManifestRecord, VerdictRecord, Verification } from '../../lib/report/verification.ts';
import { INTENT_CHARACTERS, intentView } from '../../lib/review/intent-view.ts';
import { shorten } from '../../lib/wording.ts';
import { chainOf } from './chain.ts';
import type { Lists } from './lists.ts';

/** Real strings stop at some 600 characters. Laying out megabytes of text would freeze the page. */
const clip = (text: string) => shorten(text, 4000);

const strings = (items: readonly string[], lists: Lists) => lists.add(items, { row: clip, text: String, pageSize: 20 });

function verdictView(verdict: Verdict, { intent, cited }: VerdictRecord, lists: Lists) {
  const citedFiles = new Map(cited.map(({ reference, file }) => [reference, file]));
  const references = (items: readonly string[]) =>
    lists.add(items, { row: (text) => ({ text: clip(text), file: citedFiles.get(text) }), text: String, pageSize: 20 });
  const find = intent?.text && passageFinder(intent.text.slice(0, INTENT_CHARACTERS), intent.criteria ?? []);
  /** The passage is undefined without an intent to look in, and null where the intent never names the id. */
  const passageOf = (id: string) => {
    if (!find) return undefined;
    const passage = find(id);
    return passage === undefined ? null : clip(passage);
  };
  const { author_context_id: author, validator_context_id: validator, freshness_attestation: freshness } = verdict;
  return {
    result: verdict.verdict,
    author: author && clip(author),
    validator: validator && clip(validator),
    freshness: freshness && { source: freshness.source, attester: clip(freshness.attester_identity) },
    time: clip(verdict.validated_at),
    criteria: lists.add(verdict.criteria, {
      row: ({ id, result, reason = '', evidence_refs }) => ({
        id: clip(id),
        result,
        reason: clip(reason),
        references: references(evidence_refs),
        passage: passageOf(id),
      }),
      text: ({ id, result, reason = '' }) => `${id} ${result} ${reason}`,
    }),
    findings: lists.add(verdict.findings, {
      row: ({ id, summary, class: kind = '', evidence_refs }) => ({
        id: clip(id),
        summary: clip(summary),
        kind: clip(kind),
        references: references(evidence_refs),
      }),
      text: ({ id, summary }) => `${id} ${summary}`,
    }),
    references: references(verdict.evidence_refs),
    checked: strings(verdict.checked, lists),
    notChecked: strings(verdict.not_checked, lists),
    receipts: lists.add(
      cited.flatMap(({ receipt }) => receipt ?? []),
      {
        row: (receipt) => ({ ...receipt, command: receipt.command.slice(0, 200).map(clip) }),
        text: ({ command }) => command.join(' '),
        pageSize: 50,
      },
    ),
  };
}

export type VerdictView = ReturnType<typeof verdictView>;

export function manifestView({ file, digest, manifest, base }: ManifestRecord, lists: Lists) {
  if (!manifest) return undefined;
  const paths = <Item extends { path: string }>(items: readonly Item[], group?: (item: Item) => string) =>
    lists.add(items, { row: (item) => ({ ...item, path: clip(item.path) }), text: ({ path }) => path, group });
  return {
    file,
    sound: digest !== undefined,
    coverage: describeCoverage(manifest),
    roots: strings(manifest.declared_roots, lists),
    exclusions: strings(manifest.exclusions, lists),
    entries: paths(manifest.entries),
    baseDigest: manifest.base_manifest_digest,
    changes: base && paths(changesBetween(base, manifest), ({ change }) => change),
    gitMetadata: strings(
      Object.entries(manifest.git_metadata ?? {}).map(([key, value]) => `${key}: ${value ?? 'null'}`),
      lists,
    ),
  };
}

export type ManifestView = NonNullable<ReturnType<typeof manifestView>>;

export const lineList = (lines: readonly SummaryLine[], lists: Lists) =>
  lists.add(lines, { row: (line) => line, text: ({ label, text }) => `${label} ${text}`, pageSize: 20 });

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
