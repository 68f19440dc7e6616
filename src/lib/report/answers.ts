// The three answers in plain words, the same on the page, in a terminal and in a review. They are never merged.
import { isFailed, isOk, type Check } from '../rules/check.ts';
import { groupBy } from '../collections.ts';
import { RESULTS, type Result } from '../contracts/fields.ts';
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import type { RuleId } from '../rules/table.ts';
import type { VerdictRecord, Verification } from '../verification.ts';
import { allOf, amount, count, quote, someOf } from '../wording.ts';

export interface Answer {
  headline: string;
  /** Whole sentences. They may quote text from files. */
  detail: string;
}

export interface Answers {
  /** Do the files agree? */
  agreement: Answer;
  /** What does the verdict record? `result` is set where every verdict in question is intact and records the same. */
  record: Answer & { result?: Result };
  /** What can no check show? */
  limits: Answer & { coverage: string };
}

export const LIMITS_OF_PROOF = [
  'Nothing is signed: anyone can make a PASS that passes every check.',
  'Identities, freshness, Git metadata and evidence references are the files’ own claims.',
  'The judgment covers nothing beyond the manifest’s roots.',
] as const;

const LACKING: Partial<Record<RuleId, string>> = {
  'chain.verdict': 'the verdict',
  'chain.intent': 'the intent',
  'chain.manifest': 'the manifest',
  'chain.base': 'the base manifest',
};

const DIFFERENCES: Partial<Record<RuleId, string>> = {
  'subject.content': 'changed',
  'subject.missing': 'missing',
  'subject.extra': 'extra',
  'subject.deletion': 'back after deletion',
  'subject.kind': 'of another kind',
  'subject.executable': 'with another execute bit',
};

function inFull({ path, file, message }: Check): string {
  const place = path ?? file;
  return place === undefined ? message : `${quote(place)}: ${message}`;
}

/** The first fault in the evidence in its own words, then the subject's differences by kind. */
function whatFailed(failures: Check[]): Answer {
  const byRule = groupBy(failures, (check) => check.rule);
  const differences = Object.entries(DIFFERENCES).flatMap(([rule, word]) => {
    const times = byRule.get(rule as RuleId)?.length;
    return times && failures.length > 1 ? [`${amount(times)} ${word}`] : [];
  });
  const [first, ...others] = differences.length > 0 ? failures.filter(({ rule }) => !DIFFERENCES[rule]) : failures;
  const sentences = [
    first && inFull(first),
    others.length > 0 && `${count(others.length, 'more check')} failed.`,
    differences.length > 0 && `Files differ from the manifest: ${allOf(differences)}.`,
  ];
  return { headline: 'No, they do not agree', detail: sentences.filter(Boolean).join(' ') };
}

function whatIsOpen({ checks, verdicts, subject, rivals, manifests }: Verification): Answer {
  const open = checks.filter((check) => !isOk(check));
  const rules = new Set(open.map((check) => check.rule));
  const asked = verdicts.filter((record) => record.asked);
  const lacking = Object.entries(LACKING).flatMap(([rule, name]) => (rules.has(rule as RuleId) ? [name] : []));
  const mustChoose = rivals.length > 0;
  if (!subject && !mustChoose && rules.has('subject.content')) lacking.push('the files');
  const filesMatch = manifests.some((record) => record.matchesSubject);
  const unseen = [rules.has('subject.executable') && 'execute bits', rules.has('subject.kind') && 'links'].filter(
    (name) => name !== false,
  );
  const hasIntent = asked.length === 1 && asked[0]?.links.intent === 'holds';
  const hasManifest = asked.length === 1 && asked[0]?.manifest !== undefined;
  const bound = [hasIntent && 'this intent', hasManifest && 'this manifest'].filter((name) => name !== false);
  const refused = open.filter((check) => check.rule.startsWith('input.')).length;
  const sentences = [
    bound.length > 0 && `The verdict belongs to ${allOf(bound)}.`,
    filesMatch &&
      (asked.length > 1 ? 'The files match one of the verdicts byte for byte.' : 'Every file matches byte for byte.'),
    unseen.length > 0 && `This source cannot show ${allOf(unseen)}; a tar can.`,
    asked.some((record) => record.links.subject === 'other') && 'Not every verdict judged the files as they are now.',
    mustChoose && 'Choose which tree is the subject.',
    lacking.length > 0 && `Add ${allOf(lacking)} to check the rest.`,
    refused > 0 && `${count(refused, 'input')} could not be used.`,
  ].filter((sentence) => sentence !== false);
  const intact =
    asked.length === 1 ? 'the verdict is intact' : asked.length > 1 ? 'the verdicts are intact' : 'nothing is wrong';
  return {
    headline: `So far, yes: ${intact}`,
    detail: sentences.join(' ') || `${count(open.length, 'check')} could not be made.`,
  };
}

function agreement(verification: Verification): Answer {
  const { outcome, checks, subject } = verification;
  if (outcome === 'inconsistent') return whatFailed(checks.filter(isFailed));
  if (outcome === 'incomplete') return whatIsOpen(verification);
  if (outcome === 'consistent') {
    return {
      headline: 'Yes, everything agrees',
      detail: `Every link holds, from the verdict to its intent, its manifest and the files in ${quote(subject?.name ?? '')}.`,
    };
  }
  const refusal = checks.find((check) => check.rule.startsWith('input.'));
  return {
    headline: 'Nothing could be checked',
    detail: refusal?.message ?? 'No verdict, manifest, report or intent snapshot is among the input.',
  };
}

function tally(results: Result[]): string {
  const amounts = RESULTS.map((result) => [results.filter((each) => each === result).length, result] as const);
  return amounts.flatMap(([times, result]) => (times ? [`${amount(times)} ${result}`] : [])).join(', ');
}

const MEANING: Record<Result, string> = {
  PASS: 'The validator found every criterion met.',
  FAIL: 'The validator found that the change does not meet its intent.',
  NOT_PROVEN: 'The validator could not establish that the change meets its intent.',
};

function record(all: VerdictRecord[]): Answers['record'] {
  const asked = all.filter((each) => each.asked);
  const intact = asked.flatMap((each) => (each.intact && each.verdict) || []);
  const newest = intact.at(-1);
  if (asked.length === 0) {
    return {
      headline: 'No verdict',
      detail: all.length ? 'The expected verdict is not among the input.' : 'Only a verdict records a result.',
    };
  }
  if (!newest)
    return {
      headline: 'Nothing to go by',
      detail: 'The verdict fails its own checks, so the result written in it does not count.',
    };
  if (asked.length === 1) {
    const { verdict: result, criteria, findings } = newest;
    const found = findings.length > 0 ? ` ${count(findings.length, 'finding')}.` : '';
    return {
      result,
      headline: result,
      detail: `${MEANING[result]} Criteria: ${tally(criteria.map((each) => each.result))}.${found}`,
    };
  }
  const broken = asked.length - intact.length;
  const isUniform = broken === 0 && intact.every((each) => each.verdict === newest.verdict);
  return {
    result: isUniform ? newest.verdict : undefined,
    headline: tally(intact.map((each) => each.verdict)),
    detail: `The newest intact verdict is ${newest.verdict}.${broken ? ` ${count(broken, 'other')} cannot be counted.` : ''}`,
  };
}

export function describeCoverage({ declared_roots: roots, exclusions, entries }: Manifest): string {
  const live = entries.filter(isLive).length;
  const deletions = entries.length > live ? ` and ${count(entries.length - live, 'deletion')}` : '';
  const where = roots.includes('.') ? 'the whole tree' : `only ${someOf(roots.map(quote))}`;
  const except = exclusions.length > 0 ? `, except ${someOf(exclusions.map(quote))}` : '';
  return `The manifest covers ${count(live, 'file')}${deletions}: ${where}${except}.`;
}

function coverage({ manifests, verdicts }: Verification): string {
  const newest = verdicts.findLast((each) => each.asked);
  const manifest = (newest ? newest.manifest : manifests[0])?.manifest;
  if (!manifest) return 'Without the manifest, it is not known which files were judged.';
  return `${manifests.length > 1 && newest ? 'For the newest verdict: ' : ''}${describeCoverage(manifest)} Nothing else was judged.`;
}

export function answersOf(verification: Verification): Answers {
  return {
    agreement: agreement(verification),
    record: record(verification.verdicts),
    limits: {
      headline: 'Who wrote it, or whether it is true',
      detail: LIMITS_OF_PROOF.slice(0, 2).join(' '),
      coverage: coverage(verification),
    },
  };
}
