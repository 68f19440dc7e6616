// Which of several verdicts on the same files stands. Every command and the page ask `standingAmong`.
import { groupBy } from '../collections.ts';
import type { Result } from './fields.ts';
import { referencesOf, WAIVER_REFERENCE } from './references.ts';
import { parseTimestamp, compareInstants } from './timestamp.ts';
import type { Verdict } from './verdict-schema.ts';

/** The id of the finding by which a runtime says that it could not use what the validator gave. */
export const INTEGRITY_FINDING = 'validate.integrity';

/** `validator`: its answer stands. `runtime`: a check or the scope settled it. `nobody`: no usable answer came. */
export const DECIDERS = ['validator', 'runtime', 'nobody'] as const;

export function deciderOf({ validator_context_id, findings }: Verdict): (typeof DECIDERS)[number] {
  if (validator_context_id === null) return 'runtime';
  return findings.some(({ id }) => id === INTEGRITY_FINDING) ? 'nobody' : 'validator';
}

export const isPass = ({ verdict }: Verdict) => verdict === 'PASS';

/** A person's decision to let a change through unjudged. Only the gate knows whether that person may. */
export const isWaiver = ({ verdict, evidence_refs }: Verdict) =>
  verdict === 'NOT_PROVEN' && evidence_refs.includes(WAIVER_REFERENCE);

/** A doubt is a validator's own FAIL or NOT_PROVEN. A crash is none, and nor is a PASS that was lowered for its form. */
export const isDoubt = (verdict: Verdict) => !isPass(verdict) && deciderOf(verdict) === 'validator';

export const hasSameFiles = (a: Verdict, b: Verdict) => a.subject_manifest_digest === b.subject_manifest_digest;

export function worstResult(results: readonly (Result | undefined)[]): Result | undefined {
  return (['FAIL', 'NOT_PROVEN', 'PASS'] as const).find((result) => results.includes(result));
}

/** The class of the finding for a failed check that is not blocking. */
export const NOT_BLOCKING_CLASS = 'not-blocking';

const hasFailedCheck = ({ findings }: Verdict) =>
  findings.some((finding) => /^check\.|^validate\.setup$/.test(finding.id) && finding.class !== NOT_BLOCKING_CLASS);

/** The digests that a verdict's references name. A PASS that cites an earlier verdict was made in the knowledge of it. */
export const digestsCitedBy = (verdict: Verdict) =>
  new Set(
    referencesOf(verdict)
      .join(' ')
      .match(/[0-9a-f]{64}/g),
  );

interface Standing {
  /** Each PASS that does not stand, by its digest, with the verdict that withdraws it. Every other PASS stands. */
  withdrawn: Map<string, Verdict>;
  /** What a new verdict on these files must cite, oldest first. */
  toCite: Verdict[];
}

/**
 * Decides which of the verdicts on one set of files stand. A PASS stands only if it cites every doubt, and no later run
 * has failed. A breach of the write scope or a broken old test counts only against a PASS of the same intent, since
 * another intent may allow it.
 */
export function standingAmong(verdicts: readonly Verdict[]): Standing {
  const timed = verdicts
    .map((verdict) => ({ verdict, time: parseTimestamp(verdict.validated_at) }))
    .sort((a, b) => compareInstants(a.time, b.time));
  const against = timed.filter(({ verdict }) => isDoubt(verdict) || verdict.verdict === 'FAIL');
  const withdrawn = new Map<string, Verdict>();
  for (const { verdict: pass, time: passedAt } of against.length > 0 ? timed : []) {
    if (!isPass(pass)) continue;
    const cited = digestsCitedBy(pass);
    const objection = against.findLast(({ verdict, time }) => {
      if (cited.has(verdict.artifact_digest)) return false;
      const isLater = compareInstants(time, passedAt) >= 0;
      return (
        isDoubt(verdict) ||
        (isLater && (hasFailedCheck(verdict) || verdict.acceptance_digest === pass.acceptance_digest))
      );
    });
    if (objection) withdrawn.set(pass.artifact_digest, objection.verdict);
  }
  return { withdrawn, toCite: against.map(({ verdict }) => verdict) };
}

/** The same for verdicts on any files. Only those on the same files bear on each other. */
export function withdrawnAmong(verdicts: readonly Verdict[]): Map<string, Verdict> {
  const groups = groupBy(verdicts, (verdict) => verdict.subject_manifest_digest);
  return new Map(
    [...groups.values()].flatMap((group) => (group.length > 1 ? [...standingAmong(group).withdrawn] : [])),
  );
}
