// The second half of validating: weighs what the testing showed, asks the validators, and stores a verdict.
import { uniqueBy } from '../collections.ts';
import type { Facts } from '../contracts/facts-schema.ts';
import { hasPassed } from '../contracts/receipt-ending.ts';
import { earlierVerdictReference, factsReference, intentReference } from '../contracts/references.ts';
import { deciderOf } from '../contracts/standing.ts';
import { storedBytes } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { sealVerdict } from '../contracts/verdict.ts';
import { receiptFile } from '../create/stored-files.ts';
import { warningsFrom } from '../experiment/warnings.ts';
import { fingerprintOf, type Subject } from './callbacks.ts';
import { decide, forcedResult, type Decision } from './decide.ts';
import type { Judged } from './events.ts';
import { gatherFacts } from './facts.ts';
import { conditionsOf } from './history.ts';
import { newContextId, type Loop } from './loop.ts';
import { withoutQuotedTokens } from './quoted-tokens.ts';
import { briefChecksOf, editedGate, objectionsTo } from './runtime-findings.ts';
import { referenceTo, withReceipts, type RanCheck, type TestResults } from './test-results.ts';
import { askValidators, validatorBrief, type ValidatorResult } from './validators.ts';

/** What a verdict rests on, besides its decision. */
interface Grounds {
  checks: readonly RanCheck[];
  validator?: ValidatorResult['validator'];
  earlier: readonly Verdict[];
  facts?: Facts;
}

function withAnswers(facts: Facts, answers: readonly ValidatorResult[]): Facts {
  const references_not_found = [...new Set(answers.flatMap(({ referencesNotFound }) => referencesNotFound))];
  return { ...facts, validators: answers.map(({ validator }) => validator), references_not_found };
}

async function makeVerdict(
  { intent, history }: Loop,
  subject: Subject,
  decision: Decision,
  { checks, validator, earlier, facts }: Grounds,
): Promise<Verdict> {
  // A PASS may cite a failed check only in a finding.
  const cited = checks.filter(({ run }) => hasPassed(run) || decision.verdict !== 'PASS');
  return sealVerdict<Omit<Verdict, 'artifact_digest'>>({
    schema_version: 'verdict.v2',
    acceptance_digest: intent.digest,
    subject_manifest_digest: subject.manifest.canonical_manifest_digest,
    author_context_id: history.authorOf(subject) ?? newContextId('caller'),
    validator_context_id: validator?.context_id ?? null,
    freshness_attestation: validator ? { source: 'runtime', attester_identity: 'ao-evidence' } : null,
    ...decision,
    evidence_refs: [
      intentReference(intent.digest),
      ...subject.references,
      ...new Set(cited.map(referenceTo)),
      ...(facts ? [factsReference((await receiptFile(storedBytes(facts))).digest)] : []),
      ...earlier.map(({ artifact_digest }) => earlierVerdictReference(artifact_digest)),
    ],
    checked: [
      ...(intent.writeScope.kind === 'paths' ? ['write scope'] : []),
      ...checks.map(({ check }) => `check ${check.id}`),
      ...decision.criteria.filter(({ result }) => result !== 'NOT_PROVEN').map(({ id }) => id),
    ],
    validated_at: new Date().toISOString(),
  });
}

/** What the earlier verdicts, in the history and outside it, say of the subject. */
export async function earlierWorkOn({ history, callbacks }: Loop, subject: Subject) {
  return history.earlierWorkOn(subject, await callbacks.earlierVerdicts?.(subject));
}

/** `round` is given within a run. It rejects with the signal's reason if that stops it while no validator is at work. */
export async function judgeChange(loop: Loop, subject: Subject, results: TestResults, round?: number): Promise<Judged> {
  const { intent, history, callbacks } = loop;
  // The tests may have taken minutes, in which another working tree may have judged the same files.
  const { toCite } = await earlierWorkOn(loop, subject);
  const rounds = round === undefined ? [] : history.rounds.map(({ verdict }) => verdict);
  const earlier = uniqueBy([...rounds, ...toCite], ({ artifact_digest }) => artifact_digest);
  const checked = await withReceipts(subject, results);
  const measured = await gatherFacts(loop, subject, checked, earlier);
  const objections = [...objectionsTo(subject, checked), ...(measured ? editedGate(measured) : [])];

  // Ask the validators, unless the testing has settled it.
  const { checks } = checked;
  const known = { checks: briefChecksOf(checked, measured), warnings: measured ? warningsFrom(measured) : [] };
  const inquiry = { subject, checks, brief: validatorBrief(intent, subject, known, earlier), round: round ?? 0 };
  const answers = forcedResult(objections) ? [] : await askValidators(loop, inquiry);

  // Decide.
  const decisions = answers.map(({ decision }) => decision);
  const facts = measured && withAnswers(measured, answers);
  const grounds = { checks, validator: answers[0]?.validator, earlier, facts };
  const addedText = callbacks.addedText?.bind(callbacks, subject);
  const decision = await withoutQuotedTokens(decide(intent, objections, decisions), subject.changedPaths, addedText);
  const verdict = await makeVerdict(loop, subject, decision, grounds);

  // Store.
  const receipts = checks.flatMap(({ receipt }) => receipt?.receipt ?? []);
  await callbacks.store?.({ verdict, receipts, facts, task: intent, subject });
  const circumstances = { files: fingerprintOf(subject), conditions: conditionsOf(subject), ...known, round };
  const judged: Judged = { type: 'judged', verdict, decidedBy: deciderOf(verdict), ...circumstances };
  await history.record(judged);
  return judged;
}
