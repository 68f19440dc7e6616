// The one account of an audit. The terminal, JSON, Markdown and the page only render it.
import { groupBy } from '../collections.ts';
import { isWaiver } from '../contracts/standing.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import { summarise } from '../report/summary.ts';
import type { VerdictRecord, Verification } from '../report/verification.ts';
import type { RunOptions } from '../run-context.ts';
import { findRecurring, type Episode } from '../runtime/memory/recurring.ts';
import { quote, shorten } from '../wording.ts';
import type { Branch, Commit } from './branch.ts';
import { judgeBranch, type AuditedSpan } from './walk.ts';

export const AUDIT_RESULTS = ['PASS', 'WAIVED', 'EXEMPT', 'UNJUDGED'] as const;
export type AuditResult = (typeof AUDIT_RESULTS)[number];

export interface AuditedChange {
  /** Full ids, oldest first. There are several where a rebase merge split the change. */
  commits: string[];
  /** When the last of them was committed. */
  committed_at: string;
  /** The intent's title, a waiver's reason, or else the last commit's subject. */
  title: string;
  result: AuditResult;
  /** The digest of the PASS or the waiver. */
  verdict: string | null;
  /** A name from that day's list of keys or, with no list, the key's fingerprint. */
  signer: string | null;
  validators: { program: string; model: string | null }[];
  warnings: Warning[];
  /** Why it is `UNJUDGED`. */
  reason?: string;
  /** What the result takes on trust. */
  note?: string;
  /** The gate's whole result, unless that day's settings cannot be read. `audit --json` leaves it out. */
  verification?: Verification;
}

export interface Audit {
  branch: string;
  /** The commit after which the audit starts. */
  since: string;
  /** Oldest first. */
  changes: AuditedChange[];
  totals: Record<AuditResult, number>;
  /** The findings and failed checks in the changes' evidence, earlier rounds included, by how many intents had them. */
  failed_most: { kind: 'finding' | 'check'; name: string; intents: number }[];
}

const MOST_FAILURES = 10;
/** A commit can claim a time that no date holds. */
const LAST_TIME = Date.UTC(9999, 11, 31);

function resultOf(judgment: AuditedSpan): AuditResult {
  if (judgment.kind === 'covered') return isWaiver(judgment.verdict) ? 'WAIVED' : 'PASS';
  return judgment.kind === 'exempt' ? 'EXEMPT' : 'UNJUDGED';
}

function signerOf({ signatures }: VerdictRecord): string | undefined {
  return (
    signatures.flatMap(({ principals }) => principals)[0] ?? signatures.find((each) => each.fingerprint)?.fingerprint
  );
}

function describeChange(judgment: AuditedSpan, line: readonly Commit[]): AuditedChange {
  const { time, subject } = line[judgment.last] as Commit;
  const change: AuditedChange = {
    commits: line.slice(judgment.first, judgment.last + 1).map(({ id }) => id),
    committed_at: new Date(Math.min(time || 0, LAST_TIME)).toISOString(),
    title: shorten(subject, 200),
    result: resultOf(judgment),
    verdict: null,
    signer: null,
    validators: [],
    warnings: [],
  };
  if (judgment.kind === 'no-gate') return { ...change, reason: judgment.reason };
  const { verification } = judgment;
  const summary = summarise(verification);
  if (judgment.kind === 'refused') return { ...change, reason: summary.lead, verification };

  const record = verification.verdicts.find(({ selected }) => selected);
  const { bot } = judgment;
  return {
    ...change,
    title: summary.title ?? change.title,
    verdict: record?.digest ?? null,
    signer: (record && signerOf(record)) ?? null,
    validators: record?.facts?.validators.map(({ program, model }) => ({ program, model })) ?? [],
    warnings: summary.warnings,
    ...(bot !== undefined && { note: `That ${quote(bot)} made it is only a claim, taken from the commits.` }),
    verification,
  };
}

/** A finding with no class counts under its own words. */
function episodesOf(judgment: AuditedSpan): Episode[] {
  const records = judgment.kind === 'no-gate' ? [] : judgment.verification.verdicts;
  return records.flatMap(({ intact, verdict, intent, cited }) => {
    if (!intact || !verdict) return [];
    const findings = verdict.findings.map((each) => ({ ...each, class: each.class ?? shorten(each.summary, 120) }));
    const receipts = cited.flatMap(({ receipt }) => receipt ?? []);
    const title = intent?.title ?? '';
    return { verdict: { ...verdict, findings }, intentKey: verdict.acceptance_digest, title, receipts };
  });
}

function totalsIn(changes: readonly AuditedChange[]): Audit['totals'] {
  const totals = { PASS: 0, WAIVED: 0, EXEMPT: 0, UNJUDGED: 0 };
  for (const { result } of changes) totals[result]++;
  return totals;
}

/** `name` is what to call the branch. */
export async function auditOf(name: string, branch: Branch, options?: RunOptions): Promise<Audit> {
  const judgments = await judgeBranch(branch, options);
  const changes = judgments.map((each) => describeChange(each, branch.line));
  const failures = findRecurring(judgments.flatMap(episodesOf), 1).slice(0, MOST_FAILURES);
  return {
    branch: name,
    since: (branch.line[branch.start - 1] as Commit).id,
    changes,
    totals: totalsIn(changes),
    failed_most: failures.map(({ kind, name, intents }) => ({
      kind: kind === 'failing_check' ? 'check' : 'finding',
      name,
      intents: intents.length,
    })),
  };
}

const DAY = 86_400_000;
const MOST_PERIODS = 31;

function mondayOf(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - ((date.getUTCDay() + 6) % 7) * DAY).toISOString().slice(0, 10);
}

const UNITS = {
  day: (time: string) => time.slice(0, 10),
  week: mondayOf,
  month: (time: string) => time.slice(0, 7),
};

/** The changes counted by UTC day, week or month: the finest that gives a chart of readable length. Oldest first. */
export function periodsOf(changes: readonly AuditedChange[]) {
  const groupedBy = (unit: keyof typeof UNITS) => groupBy(changes, ({ committed_at }) => UNITS[unit](committed_at));
  const unit = (['day', 'week'] as const).find((each) => groupedBy(each).size <= MOST_PERIODS) ?? 'month';
  const periods = Array.from(groupedBy(unit), ([label, some]) => ({ label, all: some.length, totals: totalsIn(some) }));
  return { unit, periods: periods.sort((a, b) => (a.label < b.label ? -1 : 1)) };
}
