// What a verdict must cover to be enough for a pull request, beyond being consistent with its head.
import type { Intent } from '../contracts/intent.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { pathMatcher } from '../contracts/pattern.ts';
import { scopeOf } from '../contracts/scope.ts';
import { hasSameFiles, isPass, standingAmong } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { sealedVerdict, type VerdictEvidence } from '../discover/evidence.ts';
import { pathsOf } from '../paths.ts';
import { failed, ok, problemsOrOk, unchecked, type Check } from '../rules/check.ts';
import { count, quote, shortDigest } from '../wording.ts';
import { isSubmoduleChange, patternsIn, referenceToSubmodule, type Difference } from './change.ts';
import { listsMergedFiles } from './clean-merge.ts';
import type { JudgedChange } from './gate-base.ts';
import type { PullRequest } from './pull-request.ts';
import { setUpAmong } from './set-up.ts';
import { submodulesNotAsCited, unjudgedSubmodule } from './submodules.ts';

const hasFileSide = ({ before, after }: Difference) =>
  [before, after].some((side) => side && side.mode !== 'submodule');

/** Validating only the latest intent again would drop the criteria of another one that has passed. */
function notCovered(path: string, verdict: Verdict, all: readonly VerdictEvidence[]): Check {
  const hasOtherPass = all.some((each) => {
    const [other, manifest] = [sealedVerdict(each), each.manifest.found?.file.reading.manifest];
    const isOtherPass = other && isPass(other) && other.acceptance_digest !== verdict.acceptance_digest;
    return isOtherPass && manifest && scopeOf(manifest).covers(path);
  });
  if (!hasOtherPass) return failed('subject.coverage', 'This path changed, but it was never judged.', { path });
  const message = 'This path passed under another intent, but one verdict must cover the whole pull request.';
  const hint =
    'Split the pull request, or put the criteria of all its intents in one and run `ao-evidence validate INTENT`.';
  return failed('subject.coverage', message, { path, hint });
}

export async function checkGateCoverage(
  verdict: Verdict,
  manifest: Manifest,
  changes: readonly Difference[],
  request: PullRequest,
  all: readonly VerdictEvidence[],
): Promise<Check[]> {
  const scope = scopeOf(manifest);
  const unjudged = changes.filter((change) => hasFileSide(change) && !scope.covers(change.path));
  const uncited = changes.filter(
    (change) => isSubmoduleChange(change) && !verdict.evidence_refs.includes(referenceToSubmodule(change)),
  );
  // One that the verdict cites and the head has moved back is in no list of differences.
  const movedSince = await submodulesNotAsCited(verdict, (path) => request.entryAtHead(path));
  const submodules = new Set([...pathsOf(uncited), ...movedSince]);
  const problems = [
    ...unjudged.map(({ path }) => notCovered(path, verdict, all)),
    ...Array.from(submodules, unjudgedSubmodule),
  ];
  return problemsOrOk('subject.coverage', problems, `${count(changes.length, 'changed path')}, all judged.`);
}

/** With no write scope, any path may change. */
export async function outsideScope(
  changes: readonly Difference[],
  scope: string[] | null | undefined,
  request: PullRequest,
) {
  if (!scope) return [];
  const [mayChange, setUp] = [pathMatcher(scope), await setUpAmong(request.differences, request, request.settings)];
  return changes.filter((change) => !mayChange(change.path) && !setUp.includes(change));
}

export async function checkGateScope(intent: Intent | undefined, changes: readonly Difference[], request: PullRequest) {
  const scope = intent?.writeScope;
  const hint =
    'Under the heading “Write scope”, list one path or pattern to an item. Then run `ao-evidence validate INTENT` again.';
  if (!scope) {
    const message = 'Without the intent’s text, its write scope is not known.';
    return [unchecked('gate.scope', message, { hint: 'Settle `chain.intent` first.' })];
  }
  if (scope.kind === 'unreadable')
    return [
      unchecked('gate.scope', `The write scope cannot be read at line ${scope.line}: ${quote(scope.text)}.`, { hint }),
    ];
  const problems = (await outsideScope(changes, patternsIn(scope), request)).map(({ path }) =>
    failed('gate.scope', 'This path changed, but it is outside the intent’s write scope.', { path }),
  );
  const holds =
    scope.kind === 'any'
      ? 'The intent has no write scope, so any path may change.'
      : 'Every change is within the write scope.';
  return problemsOrOk('gate.scope', problems, holds);
}

export function checkGateHistory(
  { verdict, manifest, merges }: JudgedChange,
  all: readonly VerdictEvidence[],
): Check[] {
  // A PASS that covers merged files must answer for what was held against those too.
  const onSameFiles = all.flatMap((each) => {
    const [other, ofOther] = [sealedVerdict(each), each.manifest.found?.file.reading.manifest];
    const isMerged = manifest && ofOther && merges.length > 0 && listsMergedFiles(ofOther, manifest, merges);
    return other && (hasSameFiles(other, verdict) || isMerged) ? other : [];
  });
  const objection = standingAmong(onSameFiles).withdrawn.get(verdict.artifact_digest);
  if (!objection) return [ok('gate.history', 'Nothing among the evidence withdraws the PASS.')];
  const found = objection.artifact_digest;
  const message = `Verdict ${quote(shortDigest(found))} is a ${objection.verdict} of these same files, and the PASS does not cite it.`;
  return [failed('gate.history', message, { found })];
}
