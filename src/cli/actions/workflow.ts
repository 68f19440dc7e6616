// What `test`, `validate`, `run` and `waive` do when they run.
import { createInterface } from 'node:readline/promises';
import { count, someOf, visibleText } from '../../lib/wording.ts';
import { withoutRepository } from '../../node/git/command.ts';
import { previewValidation } from '../../node/workflow/preview.ts';
import type { WorkflowRequest, WorkflowResult } from '../../node/workflow/request.ts';
import { runProject } from '../../node/workflow/run.ts';
import { testProject } from '../../node/workflow/test.ts';
import { validateProject } from '../../node/workflow/validate.ts';
import { waiveChange } from '../../node/workflow/waive.ts';
import { readArgument, readEvidenceArguments, readRequestArgument } from '../arguments.ts';
import type { RunFlags, TestFlags, ValidateFlags, WaiveFlags } from '../commands/workflow.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { siteAddress } from '../site.ts';
import { readBaseArgument } from '../steps.ts';
import { addCommandFor, printEnding, shownPath, type Invocation } from '../terminal/ending.ts';
import { Page } from '../terminal/page.ts';
import { printPreview } from '../terminal/preview.ts';
import { progress } from '../terminal/progress.ts';
import { printVerification, annotate } from '../terminal/result.ts';
import { printJson, toStderr, warn } from '../terminal/streams.ts';

async function requestFrom(intent: string | undefined, flags: RunFlags, rounds: boolean): Promise<WorkflowRequest> {
  if (flags.site) siteAddress(flags.site);
  const { base, evidenceRoot, out, sign, timeout: timeoutSeconds } = flags;
  const request = {
    ...{ base, evidenceRoot, out, sign, timeoutSeconds },
    intent: intent === '-' || intent?.startsWith('/dev/') ? await readArgument('the intent', intent) : intent,
    request: await readRequestArgument(flags.request),
    baseManifest: await readBaseArgument(flags.baseManifest),
    env: { ...process.env },
    observer: progress({ rounds }),
    signal: abortOnInterrupt(),
  };
  // A hook's variables hold paths from the project's top. Only the request's own reading of them may count.
  const kept = withoutRepository(process.env);
  for (const name of Object.keys(process.env)) if (!(name in kept)) Reflect.deleteProperty(process.env, name);
  return request;
}

async function print(result: WorkflowResult, invocation: Invocation) {
  const { status, stopReason, roundsUsed, verdict, bundle, report, detail, advice, verification } = result;
  process.exitCode = status === 'PASS' ? 0 : 4;
  if (!invocation.flags.json) return printEnding(result, invocation);
  for (const text of [detail, advice]) if (text) toStderr(`${visibleText(text)}\n`);
  printJson({
    status,
    stop_reason: stopReason,
    rounds_used: roundsUsed,
    verdict_digest: verdict?.artifact_digest ?? null,
    decided_by: result.decidedBy ?? null,
    bundle: bundle ? shownPath(bundle.file) : null,
    page: result.page ?? null,
    warnings: verification?.warnings ?? [],
    report,
  });
}

export async function validate(intent: string | undefined, flags: ValidateFlags) {
  const request = await requestFrom(intent, flags, false);
  if (flags.dryRun) {
    const preview = await previewValidation(request);
    if (flags.json) printJson(preview);
    else printPreview(preview);
    return;
  }
  const { again, tested, kept } = flags;
  const result = await validateProject({
    ...request,
    again,
    tested,
    kept,
    evidence: await readEvidenceArguments(flags.evidence),
  });
  await print(result, { verb: 'validate', intent, flags });
}

export async function test(intent: string | undefined, flags: TestFlags) {
  const evidence = await readEvidenceArguments(flags.evidence);
  const { status, results, verification } = await testProject({
    ...(await requestFrom(intent, flags, false)),
    evidence,
  });
  process.exitCode = status === 'HOLD' ? 0 : 4;
  if (flags.json) printJson({ status, findings: results.findings, warnings: verification.warnings });
  else await printVerification(verification, flags);
  if (flags.githubAnnotations) annotate(verification);
}

async function confirm(text: string, signal?: AbortSignal): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  // The terminal keeps its own line editing, so Ctrl-C stays a signal.
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const answer = await Promise.race([prompt.question(text, { signal }).catch(() => ''), ended]);
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

export async function run(intent: string | undefined, flags: RunFlags) {
  const request = await requestFrom(intent, flags, true);
  const acceptPlan = (proposal: string, signal: AbortSignal) => {
    toStderr(
      `\nThe planner proposes this intent:\n\n${visibleText(proposal.replaceAll('\r\n', '\n').trimEnd()).replace(/^/gm, '  | ')}\n\n`,
    );
    return flags.acceptPlan ?? confirm('Run it? [y/N] ', signal);
  };
  const result = await runProject({ ...request, repairRounds: flags.repairRounds, acceptPlan });
  await print(result, { verb: 'run', intent, flags });
}

const MOST_PATHS = 20;

export async function waive({ json, ...flags }: WaiveFlags) {
  const { verdict, fingerprint, changedPaths, bundle, warnings } = await waiveChange({
    ...flags,
    signal: abortOnInterrupt(),
  });
  warnings.forEach(warn);
  if (json) {
    printJson({ status: 'WAIVED', verdict_digest: verdict.artifact_digest, bundle: shownPath(bundle.file) });
    return;
  }
  const page = new Page({ wraps: false });
  page.line('WAIVED  ', flags.reason, page.colors.bold, page.colors.yellow);
  page.line('  ', `Nothing was checked or judged. The key ${fingerprint} answers for the change.`);
  page.line('  ', `${count(changedPaths.length, 'changed path')}: ${someOf(changedPaths, MOST_PATHS)}`);
  page.line('  ', `Bundle: ${shownPath(bundle.file)}`);
  if (bundle.addFlags) page.line('  ', `Commit it with the change: ${addCommandFor(bundle.file, bundle.addFlags)}`);
  page.print();
}
