import { groupBy } from '../collections.ts';
import type { Result } from '../contracts/fields.ts';
import { compareInstants, parseTimestamp } from '../contracts/timestamp.ts';
import { shortDigest, shorten } from '../wording.ts';
import type { VerdictRecord } from './verification.ts';

export interface HistoryEntry {
  /** The `id` of the verdict's record. */
  id: string;
  digest?: string;
  file: string;
  /** Absent where the verdict is not intact. */
  result?: Result;
  /** In UTC. */
  time?: string;
  /** Our own words, such as "latest". */
  labels: string[];
  /** The title of its intent, where that is not the intent of the verdict before it. */
  newIntent?: string;
  follows: string[];
}

export interface RelatedVerdicts {
  title: string;
  /** Oldest first. */
  entries: HistoryEntry[];
}

/** A verdict whose digest does not hold says nothing reliable of its intent, so it stands alone. */
const intentOf = (record: VerdictRecord) =>
  (record.digest ? record.verdict?.acceptance_digest : undefined) ?? record.id;

/** Groups verdicts that share an intent, or whose intent quotes an earlier verdict's digest. The latest group is first. */
export function groupRelated(verdicts: readonly VerdictRecord[]): VerdictRecord[][] {
  const intents = new Map(verdicts.map((record) => [record.id, intentOf(record)]));
  const mergedInto = new Map<string, string>();
  function groupOf(intent: string): string {
    const passed: string[] = [];
    let group = intent;
    for (let next = mergedInto.get(group); next !== undefined; next = mergedInto.get(group)) {
      passed.push(group);
      group = next;
    }
    for (const each of passed) mergedInto.set(each, group);
    return group;
  }
  for (const record of verdicts) {
    for (const earlier of record.follows) {
      const [own, other] = [groupOf(intentOf(record)), groupOf(intents.get(earlier) ?? earlier)];
      if (own !== other) mergedInto.set(own, other);
    }
  }
  const groups = groupBy(verdicts.toReversed(), (record) => groupOf(intentOf(record)));
  return Array.from(groups.values(), (latestFirst) => latestFirst.toReversed());
}

export function titleOf({ intent, digest, verdict }: VerdictRecord): string {
  if (intent?.title) return shorten(intent.title, 120);
  return digest && verdict ? `Intent ${shortDigest(verdict.acceptance_digest)}` : 'Not intact';
}

const instantOf = (record?: VerdictRecord) => record?.verdict && parseTimestamp(record.verdict.validated_at);

export function isSameTime(record: VerdictRecord, other: VerdictRecord | undefined): boolean {
  const instant = instantOf(record);
  return instant !== undefined && compareInstants(instant, instantOf(other)) === 0;
}

function timeInUtc(record: VerdictRecord): string | undefined {
  const instant = instantOf(record);
  return instant && `${new Date(instant.milliseconds).toISOString().replace('T', ' ').slice(0, -5)} UTC`;
}

/** `verdicts` must be oldest first. */
export function historiesOf(verdicts: readonly VerdictRecord[]): RelatedVerdicts[] {
  const intact = verdicts.filter((record) => record.intact);
  const isTied = (record: VerdictRecord, neighbours: (VerdictRecord | undefined)[]) =>
    record.intact && neighbours.some((other) => other?.intact && isSameTime(record, other));
  const last = intact.at(-1);
  const latest = last && !isTied(last, [intact.at(-2)]) ? last : undefined;
  return groupRelated(verdicts).map((group) => ({
    title: group[0] ? titleOf(group[0]) : '',
    entries: group.map((record, index): HistoryEntry => {
      const { id, digest, file, follows } = record;
      const labels = [
        record === latest && 'latest',
        isTied(record, [group[index - 1], group[index + 1], record === last ? intact.at(-2) : last]) &&
          'same time as another, order unknown',
        record.manifest?.matchesSubject && 'matches the files',
        record.links.subject === 'broken' && 'the differences are from this one',
        !record.selected && 'not counted',
      ];
      return {
        id,
        digest,
        file,
        result: record.intact ? record.verdict?.verdict : undefined,
        time: record.intact ? timeInUtc(record) : undefined,
        labels: labels.flatMap((label) => label || []),
        newIntent: intentOf(group[index - 1] ?? record) === intentOf(record) ? undefined : titleOf(record),
        follows,
      };
    }),
  }));
}

/** The verdicts as a page lists them: latest first, each with its group. */
export const historyRows = (histories: RelatedVerdicts[]) =>
  histories.flatMap(({ title, entries }, group) =>
    entries.toReversed().map((entry) => ({ ...entry, follows: entry.follows.slice(0, 5), title, group })),
  );

export type HistoryRow = ReturnType<typeof historyRows>[number];

/** For each group of related verdicts whose latest selected one is no PASS, that verdict's fields. */
export const openVerdicts = (verdicts: readonly VerdictRecord[]) =>
  groupRelated(verdicts).flatMap((group) => {
    const last = group.findLast((each) => each.selected && each.intact);
    return last?.verdict && last.verdict.verdict !== 'PASS' ? [{ group, last, ...last.verdict }] : [];
  });
