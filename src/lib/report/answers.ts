// The three answers: do the files agree, what does the verdict record, and what was not verified.
import { RESULTS, type Result } from '../contracts/fields.ts';
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { citedSubmodules } from '../contracts/references.ts';
import { LEDGER_LIMITS } from '../ledger/vocabulary.ts';
import { amount, count, quote, someOf, someQuoted } from '../wording.ts';
import { agreementOf, type Statement } from './agreement.ts';
import { meaningOf } from './intent-notes.ts';
import { latestVerdict } from './standing-record.ts';
import type { VerdictRecord, Verification } from './verification.ts';

export interface Answers {
  /** Do the files agree? */
  agreement: Statement;
  /** What does the verdict record? `result` is set where every selected verdict is intact and records the same. */
  record: Statement & { result?: Result };
  /** What was not verified? */
  limits: Statement & { coverage: string };
}

function tally(results: Result[]): string {
  const amounts = RESULTS.map((result) => [results.filter((each) => each === result).length, result] as const);
  return amounts.flatMap(([times, result]) => (times ? [`${amount(times)} ${result}`] : [])).join(', ');
}

export function recordOf(all: VerdictRecord[]): Answers['record'] {
  const selected = all.filter((each) => each.selected);
  const intact = selected.flatMap((each) => (each.intact && each.verdict) || []);
  const latest = intact.at(-1);
  if (selected.length === 0) {
    const detail = all.length ? 'The expected verdict is not among the input.' : 'Only a verdict records a result.';
    return { headline: 'No verdict', detail };
  }
  if (!latest) {
    const detail = 'The verdict fails its own checks, so the result written in it does not count.';
    return { headline: 'No valid result', detail };
  }
  if (selected.length === 1) {
    const { verdict: result, criteria, findings } = latest;
    const found = findings.length > 0 ? ` ${count(findings.length, 'finding')}.` : '';
    const detail = `${meaningOf(result, selected[0])} Criteria: ${tally(criteria.map((each) => each.result))}.${found}`;
    return { result, headline: result, detail };
  }
  const broken = selected.length - intact.length;
  const isUniform = broken === 0 && intact.every((each) => each.verdict === latest.verdict);
  return {
    result: isUniform ? latest.verdict : undefined,
    headline: tally(intact.map((each) => each.verdict)),
    detail: `The latest intact verdict is ${latest.verdict}.${broken ? ` ${count(broken, 'other')} cannot be counted.` : ''}`,
  };
}

export function describeCoverage({ declared_roots: roots, exclusions, entries }: Manifest): string {
  const live = entries.filter(isLive).length;
  const deletions = entries.length > live ? ` and ${count(entries.length - live, 'deletion')}` : '';
  const where = roots.includes('.') ? 'the whole tree' : `only ${someQuoted(roots)}`;
  const except = exclusions.length > 0 ? `, except ${someQuoted(exclusions)}` : '';
  return `The manifest covers ${count(live, 'file')}${deletions}: ${where}${except}.`;
}

function coverageOf(verification: Verification): string {
  const { manifests } = verification;
  const shown = latestVerdict(verification);
  const manifest = (shown ? shown.manifest : manifests[0])?.manifest;
  if (!manifest) return 'Without the manifest, it is not known which files were judged.';
  return `${manifests.length > 1 && shown ? 'For the latest verdict: ' : ''}${describeCoverage(manifest)} Nothing else was judged.`;
}

const SIGNATURE_LIMIT = 'A signature shows which key vouches for the verdict, not that the judgment is right.';

function authorship(record: VerdictRecord | undefined): string {
  const valid = record?.signatures.filter(({ status }) => status === 'valid') ?? [];
  if (valid.some(({ principals }) => principals.length > 0)) return SIGNATURE_LIMIT;
  if (valid.some(({ reason }) => reason)) return 'The allowed signers do not accept the signature.';
  if (valid.length > 0)
    return 'Anyone can make a key. To learn whose it is, give a list to “Allowed signers” on the page, or to --signers.';
  return `${record?.signatures.length ? 'No signature was shown to hold' : 'Nothing is signed'}, and anyone can write a well-formed PASS.`;
}

const CLAIMS = 'Identities, freshness, Git metadata and evidence references are the files’ own claims.';

/** Everything that a result leaves open however it turns out, a sentence each. */
export function notVerified(verification: Verification): string[] {
  const { verdicts, manifests, ledgers } = verification;
  const shown = latestVerdict(verification);
  const absent = shown?.notSupplied ?? [];
  const submodules = shown?.verdict ? citedSubmodules(shown.verdict).map(({ path }) => quote(path)) : [];
  const ofEvidence = [
    authorship(shown),
    CLAIMS,
    coverageOf(verification),
    ...(submodules.length > 0
      ? [`A folder or an archive cannot show which commit a submodule is at, and only Git can: ${someOf(submodules)}.`]
      : []),
    ...(absent.length > 0 ? [`Cited and not supplied: ${someQuoted(absent)}.`] : []),
  ];
  return [
    ...(verdicts.length + manifests.length > 0 ? ofEvidence : []),
    ...(ledgers.length > 0 ? [LEDGER_LIMITS] : []),
  ];
}

/** What is left open in this result in particular. The rest is on `LIMITS_PAGE` or, for a ledger, among the notes. */
export const notVerifiedHere = (verification: Verification) =>
  notVerified(verification).filter((sentence) => ![CLAIMS, SIGNATURE_LIMIT, LEDGER_LIMITS].includes(sentence));

/**
 * The three answers, kept apart. To show a result to a person, prefer `summarise`, which leads with the worst.
 *
 * @example
 * ```ts
 * import { answersOf, verify } from 'agentops-evidence';
 *
 * const { agreement, record, limits } = answersOf(await verify({ inputs: [] }));
 * ```
 */
export function answersOf(verification: Verification): Answers {
  return {
    agreement: agreementOf(verification),
    record: recordOf(verification.verdicts),
    limits: {
      headline: 'Whether the judgment is right',
      detail: `${authorship(latestVerdict(verification))} ${CLAIMS}`,
      coverage: coverageOf(verification),
    },
  };
}
