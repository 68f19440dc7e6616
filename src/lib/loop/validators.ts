// Asks the validators. Their brief holds nothing that the author said, and the second knows nothing of the first.
import type { Brief } from '../contracts/agent-protocol.ts';
import type { Facts } from '../contracts/facts-schema.ts';
import { checkReference } from '../contracts/references.ts';
import { isDoubt } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { Claim } from '../create/result.ts';
import { shorten } from '../wording.ts';
import { type Usable } from './answer.ts';
import type { AgentLaunch, AgentResult, Subject } from './callbacks.ts';
import { BY_VALIDATOR, readClaim } from './claim.ts';
import { weigh, withoutAnswer, type Decision } from './decide.ts';
import { briefOf, type FixedIntent } from './fixed-intent.ts';
import { newContextId, type Loop } from './loop.ts';
import { findingsIn } from './repair.ts';
import { resolveReferences } from './resolve-references.ts';
import { referenceTo, type RanCheck } from './test-results.ts';

export interface ValidatorResult {
  validator: Facts['validators'][number];
  decision: Decision;
  referencesNotFound: string[];
}

interface Inquiry {
  subject: Subject;
  checks: readonly RanCheck[];
  brief: AgentLaunch['brief'];
  round: number;
}

/** Without this a validator would fail a change for its exempt files, or for those that `init` wrote. */
const SCOPE_CHECKED =
  'The write scope has been checked, and every changed path is allowed. Exempt paths and set-up files lie outside the intent’s list.';
const NO_SCOPE =
  'The intent has no write scope, so no path was checked. Judge whether each changed path belongs to the work.';

export function validatorBrief(
  intent: FixedIntent,
  subject: Subject,
  known: Pick<Brief, 'checks' | 'warnings'>,
  earlier: readonly Verdict[],
): AgentLaunch['brief'] {
  const earlier_findings = earlier.filter(isDoubt).flatMap((doubt) => {
    const same_files = doubt.subject_manifest_digest === subject.manifest.canonical_manifest_digest;
    return findingsIn(doubt).map((finding) => ({ ...finding, verdict: doubt.artifact_digest, same_files }));
  });
  const note = intent.writeScope.kind === 'paths' ? SCOPE_CHECKED : NO_SCOPE;
  return { ...briefOf(intent, subject), ...known, earlier_findings, note };
}

async function claimIn(result: AgentResult, loop: Loop, subject: Subject): Promise<Usable<Claim>> {
  if (loop.signal?.aborted) return { failure: 'was stopped before it ended.' };
  const isUnchanged = await loop.callbacks.isUnchanged(subject);
  return isUnchanged ? readClaim(result) : { failure: 'altered the change, or something else did meanwhile.' };
}

async function ask(loop: Loop, inquiry: Inquiry, isSecond: boolean): Promise<ValidatorResult> {
  const { intent, callbacks, signal } = loop;
  const { subject, checks, round } = inquiry;
  // A model may miscopy a digest, so it cites a check by its id, and the verdict gets the receipt in its place.
  const brief = {
    ...inquiry.brief,
    checks: inquiry.brief.checks.map((each) => ({ ...each, reference: checkReference(each.id) })),
  };
  const receipts = new Map(checks.map((each) => [checkReference(each.check.id), referenceTo(each)]));
  signal?.throwIfAborted();
  const contextId = newContextId('validate');
  const result = await callbacks.launch({ role: 'validate', isSecond, round, contextId, task: intent, brief, subject });
  const { program = 'unknown', model = null } = result.agent ?? {};
  const validator = { context_id: contextId, program, model };

  const claim = await claimIn(result, loop, subject);
  if ('failure' in claim) {
    return {
      validator,
      decision: withoutAnswer(intent, claim.failure),
      referencesNotFound: [],
    };
  }
  const citing = [...claim.answer.criteria, ...claim.answer.findings];
  for (const each of citing) each.evidence_refs = each.evidence_refs.map((cited) => receipts.get(cited) ?? cited);
  const cited = citing.flatMap(({ evidence_refs }) => evidence_refs);
  const targets = await resolveReferences(cited, inquiry, callbacks.lookUp?.bind(callbacks, subject));
  const lost = [...targets].filter(
    ([each, target]) => (target === 'not-found' || target === 'false') && each !== BY_VALIDATOR,
  );
  const referencesNotFound = lost.map(([reference]) => shorten(reference, 1000));
  return { validator, decision: weigh(claim.answer, intent, targets), referencesNotFound };
}

export async function askValidators(loop: Loop, inquiry: Inquiry) {
  const first = await ask(loop, inquiry, false);
  const needsSecond = loop.hasSecondValidator && first.decision.verdict === 'PASS';
  return needsSecond ? [first, await ask(loop, inquiry, true)] : [first];
}
