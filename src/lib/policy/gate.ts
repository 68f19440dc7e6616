// Decides whether a pull request may be merged: it needs no verdict, or has a PASS or a waiver that is enough.
import { outcomeOf } from '../checks/outcome.ts';
import { remember } from '../collections.ts';
import { parseIntent } from '../contracts/intent.ts';
import { keyListsOf, SETTINGS_FILE } from '../contracts/settings.ts';
import { isPass, isWaiver } from '../contracts/standing.ts';
import { COMMAND_COPY_FILE, isBundlePath, WORKFLOW_FILE } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import { readKnownFiles } from '../discover/known-evidence.ts';
import { groupVerdicts } from '../discover/supplied.ts';
import { EvidenceError } from '../errors.ts';
import { isTestCheck, testFileMatcher } from '../experiment/test-files.ts';
import type { VerdictFile } from '../inputs/load-files.ts';
import { pathsOf } from '../paths.ts';
import { exitCodeOf } from '../report/exit-code.ts';
import { latestVerdict } from '../report/standing-record.ts';
import type { Verification } from '../report/verification.ts';
import { isWaivedByGate } from '../report/waiver.ts';
import { isOk, ok, unchecked, withHint, type Check } from '../rules/check.ts';
import { RunContext, type RunOptions } from '../run-context.ts';
import { count, quote, someQuoted } from '../wording.ts';
import { botStandingOf } from './bots.ts';
import { outlineChange, separateBundles, type Difference } from './change.ts';
import { checkGateSettings, setsFirstKeys } from './gate-settings.ts';
import { withTested } from './gate-tested.ts';
import { judgeVerdict, NOTHING_READ, type GateInput } from './judge.ts';
import type { PullRequest } from './pull-request.ts';
import { unusedVerdicts } from './used-verdicts.ts';

type Separated = Awaited<ReturnType<typeof separateBundles>>;

function withoutVerdict(checks: Check[], outcome = outcomeOf(checks, true)): Verification {
  return { ...NOTHING_READ, outcome, checks: checks.map(withHint) };
}

function nothingToJudge(differences: readonly Difference[], target: string, bot?: string): Verification {
  const forBot = bot ? ` in this pull request by ${quote(bot)}` : '';
  const what =
    differences.length > 0
      ? `Only ${count(differences.length, 'exempt path')} changed${forBot}`
      : `No file differs from the base on ${quote(target)}`;
  return withoutVerdict([ok('subject.coverage', `${what}, so no verdict is needed.`)]);
}

/** Such an edit decides how later changes are judged, which neither the tests nor an intent's criteria cover. */
function gateEdits({ differences, settings }: PullRequest): Warning[] {
  const ofGate = [SETTINGS_FILE, ...keyListsOf(settings), WORKFLOW_FILE, COMMAND_COPY_FILE];
  const paths = pathsOf(differences).filter((path) => ofGate.includes(path));
  const message = `The change edits the gate itself: ${someQuoted(paths)}. Read that edit before you merge.`;
  return paths.length > 0 ? [{ code: 'gate-edited', message, paths }] : [];
}

function firstKeys(settingsChecks: Check[], target: string) {
  const message = `${quote(target)} lists no key yet, so a change to the settings and the lists alone needs no verdict. See whose keys these are.`;
  return withoutVerdict(
    settingsChecks.every(isOk) ? [ok('subject.coverage', message), ...settingsChecks] : settingsChecks,
  );
}

/** `isUsed` says that it has verdicts, but only ones that have served already. */
function noEvidence(
  changes: readonly Difference[],
  settingsChecks: Check[],
  isUsed: boolean,
  botRefusal?: string,
): Verification {
  const paths = someQuoted(pathsOf(changes));
  const hint = `${isUsed ? 'Merge the target into this branch, run' : 'Run'} \`ao-evidence validate INTENT\`, and commit the bundle that it writes under .evidence/.`;
  const notBundles = changes.filter(({ path, after }) => after && isBundlePath(path));
  const why = 'This is no new bundle: it is damaged, holds more than evidence, or edits one that the base has.';
  const mend = `${hint} If .gitattributes would have Git convert it, add \`/.evidence/* -text -filter\` there first.`;
  const used = isUsed && 'A verdict does not count if the target has had its bundle or its files already.';
  const message = [`The change touches ${paths}, and brings no verdict.`, used, botRefusal].filter(Boolean).join(' ');
  const checks = [
    ...notBundles.map(({ path }) => unchecked('input.format', why, { file: path, hint: mend })),
    unchecked('chain.verdict', message, { hint: `${hint} If .gitignore covers it, use \`git add -f\`.` }),
    ...settingsChecks,
  ];
  return withoutVerdict(checks, 'unchecked');
}

/** A PASS that is enough comes before a waiver that is. If neither is, the result is that of the latest verdict. */
async function judgeEach(input: GateInput): Promise<Verification | undefined> {
  const files = groupVerdicts(input.known.verdicts, new Set())
    .toReversed()
    .flatMap((each) => each.files.slice(0, 1));
  const [latest] = files;
  const results = new Map<VerdictFile, Promise<Verification>>();
  const judge = (file: VerdictFile) => remember(results, file, () => judgeVerdict(file, input));
  async function firstEnough(isWanted: (verdict: Verdict) => boolean) {
    for (const file of files.filter(({ reading }) => reading.verdict && isWanted(reading.verdict)))
      if (exitCodeOf(await judge(file)) === 0) return judge(file);
    return undefined;
  }
  const waived = await firstEnough(isWaiver);
  const passed = await firstEnough(isPass).catch((error: unknown) => {
    // A list of signers that cannot be read stops every PASS, so a waiver must be able to mend it.
    if (!waived || !(error instanceof EvidenceError)) throw error;
    return undefined;
  });
  return passed ?? waived ?? (latest && judge(latest));
}

async function decideByVerdicts(given: PullRequest, bundled: Separated, options?: RunOptions): Promise<Verification> {
  const context = new RunContext(options);
  const bot = await botStandingOf(given);
  const request = { ...given, settings: bot.settings ?? given.settings };
  const { added, rest: differences } = bundled;
  const changes = outlineChange(differences, request.settings).needingVerdict;
  if (changes.length === 0) return nothingToJudge(differences, request.target, bot.name);

  const { checks: settingsChecks, paths } = await checkGateSettings(request);
  if (await setsFirstKeys(changes, paths, request)) return firstKeys(settingsChecks, request.target);

  const bundles = added.map(({ path, files }) => ({ name: path, files }));
  const all = await readKnownFiles([...bundles, ...request.evidence], context);
  const known = { ...all, verdicts: await unusedVerdicts(all, request, context.hasher) };
  const judged = await judgeEach({ request, known, differences, settingsChecks, context });
  if (judged) return judged;
  return noEvidence(changes, settingsChecks, all.verdicts.length > 0, bot.refusal);
}

const CI_HINT =
  'CI makes the verdict, once the tests hold. Correct the code or the description, or re-run all jobs. To merge without a verdict, use `ao-evidence waive --reason TEXT --sign KEY`.';

/** Advice must not lead to a second refusal: an author's verdict does not count where CI judges, or unsigned where keys are listed. */
function withHintsFor({ settings: { judge, signers } }: PullRequest, verification: Verification): Verification {
  const signed = (hint: string) =>
    signers ? hint.replace(/validate INTENT(?: --again)?(?=`)/, '$& --sign KEY') : hint;
  const checks = verification.checks.map((check) =>
    check.hint?.includes('`ao-evidence validate')
      ? { ...check, hint: judge === 'ci' ? CI_HINT : signed(check.hint) }
      : check,
  );
  return { ...verification, checks };
}

async function decide(request: PullRequest, bundled: Separated, options?: RunOptions): Promise<Verification> {
  const decided = withHintsFor(request, await decideByVerdicts(request, bundled, options));
  const differences = bundled.rest;
  const isExempt = outlineChange(differences, request.settings).needingVerdict.length === 0;
  if (!request.tested || isExempt || isWaivedByGate(decided)) return decided;
  const given = request.intent && parseIntent(new TextDecoder().decode(await request.intent.bytes.read()));
  const judged =
    request.settings.judge === 'none' ? withoutVerdict((await checkGateSettings(request)).checks) : decided;
  return withTested(judged, differences, request, given ?? latestVerdict(judged)?.intent);
}

export async function decideGate(request: PullRequest, options?: RunOptions): Promise<Verification> {
  const { differences, settings } = request;
  const bundled = await separateBundles(differences, request.read);
  const needsVerdict = new Set(outlineChange(bundled.rest, settings).needingVerdict);
  const isTest = testFileMatcher(settings.checks.filter((check) => isTestCheck(check)));
  const pullRequest = differences.map((file) => {
    const kind = isTest(file.path) ? 'test' : 'code';
    return { ...file, kind: needsVerdict.has(file) ? kind : 'exempt' } as const;
  });
  const decided = await decide(request, bundled, options);
  return { ...decided, warnings: [...gateEdits(request), ...decided.warnings], pullRequest };
}
