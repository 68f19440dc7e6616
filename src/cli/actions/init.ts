import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { version } from '../../../package.json';
import { EXAMPLE_INTENT_FILE, SIGNERS_FILE } from '../../lib/contracts/init-files.ts';
import { hasPassed } from '../../lib/contracts/receipt-ending.ts';
import { PRESET_NAMES, setupCommandOf } from '../../lib/contracts/settings-schema.ts';
import { COMMAND_COPY_FILE, SETTINGS_FILE, WORKFLOW_FILE } from '../../lib/contracts/store-layout.ts';
import { invalidRequest } from '../../lib/errors.ts';
import { isTestCheck } from '../../lib/experiment/test-files.ts';
import { commandLine, count, someOf } from '../../lib/wording.ts';
import { findRepository } from '../../node/git/repository.ts';
import { initProject, presetsOnPath, renewCopy, type InitResult } from '../../node/init/init.ts';
import type { ProposedCheck } from '../../node/init/proposal.ts';
import { GATE_JOB } from '../../node/init/workflow-template.ts';
import { Interrupted } from '../../node/process/signals.ts';
import type { InitFlags } from '../commands/workflow.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { Page } from '../terminal/page.ts';
import { progress } from '../terminal/progress.ts';
import { warn } from '../terminal/streams.ts';

/** Set by the build: the GitHub repository and commit that this command was built from, or ''. */
declare const BUILT_FROM: string;

/** A prompt that was cancelled answers with a symbol. */
function answered<Value>(answer: Value) {
  if (typeof answer === 'symbol') throw new Interrupted('SIGINT');
  return answer as Exclude<Value, symbol>;
}

async function ask({ agent, skills }: InitFlags) {
  const prompts = await import('@clack/prompts');
  const options = presetsOnPath().map((value) => ({ value }));
  if (!agent && options.length > 1) {
    agent = answered(await prompts.select({ message: 'Which agent should make and judge changes?', options }));
  }
  const message = 'Install the instructions as Agent Skills too, for work inside an agent?';
  return { agent, skills: skills ?? answered(await prompts.confirm({ message, initialValue: false })) };
}

function actionAddress({ action }: InitFlags): string | undefined {
  if (action !== true) return action;
  if (BUILT_FROM) return BUILT_FROM;
  const message = '--action needs an address, since this command was not built from a commit on GitHub.';
  throw invalidRequest(message, 'Give OWNER/REPOSITORY@COMMIT.');
}

/** The build makes `__filename` the command as one file. If that is what runs, Git may have converted its line ends. */
const ownCopy = () => readFileSync(__filename, 'utf8').replaceAll('\r\n', '\n');

type ShowPath = (path: string) => string;

function workSteps({ settings, written, listedKey }: InitResult, fromHere: ShowPath) {
  if (!settings) return [];
  const [example, intent] = [fromHere(EXAMPLE_INTENT_FILE), fromHere('intents/NAME.md')];
  const sign = listedKey ? ' --sign "$(git config user.signingkey)"' : '';
  return [
    settings.checks.length === 0 && `No check was found. Add your tests under "checks" in ${SETTINGS_FILE}.`,
    !settings.agent && `None of ${PRESET_NAMES.join(', ')} is on the PATH. Set "agents" in ${SETTINGS_FILE}.`,
    `Describe each change in a file of its own, ${intent}${written.includes(EXAMPLE_INTENT_FILE) ? `, like ${example}` : ''}.`,
    `Have an agent make it: ao-evidence run ${intent}${sign}`,
    `Or make it yourself, and have it judged: ao-evidence validate ${intent}${sign}`,
  ];
}

function gateSteps({ written, kept, listedKey }: InitResult, fromHere: ShowPath) {
  const hasWorkflow = written.includes(WORKFLOW_FILE);
  if (!hasWorkflow && !written.includes(COMMAND_COPY_FILE)) return [];
  const needsKey = written.includes(SIGNERS_FILE) && !listedKey;
  return [
    needsKey && `No verdict passes until you add your SSH public key to ${fromHere(SIGNERS_FILE)}.`,
    !hasWorkflow &&
      !kept.includes(WORKFLOW_FILE) &&
      'Add the job from the guide “Gate a pull request” to .gitlab-ci.yml.',
    'Commit these files to the target branch.',
    `Make the job "${GATE_JOB}" a required check. Until then, a red job blocks nothing.`,
    'Require branches to be up to date. Otherwise a green job goes stale when the target moves.',
    'Give .github/ an owner in CODEOWNERS, and require their review: a pull request can edit its own gate.',
  ];
}

function printSetup(result: InitResult, fromHere: ShowPath) {
  const page = new Page();
  const { written, kept, settings, listedKey } = result;
  for (const path of written) page.field('wrote', fromHere(path), '');
  for (const path of kept) page.field('kept', `${fromHere(path)}, which was there already`, '');
  for (const command of settings?.setup ?? []) page.field('setup', commandLine(setupCommandOf(command)), '');
  for (const { id, run: command } of settings?.checks ?? []) page.field('check', `${id}: ${commandLine(command)}`, '');
  page.field('agent', settings?.agent, '');
  page.field('signer', listedKey, '');
  const sections = { Next: workSteps(result, fromHere), 'To gate pull requests': gateSteps(result, fromHere) };
  for (const [heading, steps] of Object.entries(sections)) {
    if (steps.length > 0) page.heading(heading);
    for (const step of steps) if (step !== false) page.line('- ', step);
  }
  page.print();
}

/** The progress shows each failure with its output. This then says what to edit. */
async function offerTrial(checks: readonly ProposedCheck[]) {
  const { confirm } = await import('@clack/prompts');
  if (!answered(await confirm({ message: 'Try the setup and the checks once now?' }))) return;
  const { tryChecks } = await import('../../node/workflow/try-checks.ts');
  const result = await tryChecks({ observer: progress({ rounds: false }), signal: abortOnInterrupt() });
  const page = new Page();
  for (const [at, ran] of (result.kind === 'ran' ? result.runs : [result.run]).entries()) {
    const check = result.kind === 'ran' ? checks[at] : undefined;
    const { counts, altered, reportFault = 'it has no {report}, and its output has no summary' } = ran;
    const isGood = hasPassed(ran) && !altered;
    const notes = [
      counts && `${count(counts.passed, 'test')} passed, ${counts.failed} failed, ${counts.skipped} skipped.`,
      !counts && check && isTestCheck({ ...check, blocking: true }) && `No tests were counted: ${reportFault}.`,
      altered && `It changed ${someOf(altered)}. Have Git ignore what it writes.`,
      !hasPassed(ran) && `Mend the project, or edit ${check ? 'this check or ' : ''}"setup" in ${SETTINGS_FILE}.`,
    ];
    page.line(isGood ? 'PASS  ' : 'FAIL  ', [check?.id ?? 'setup', ...notes.filter(Boolean)].join('  '));
  }
  page.print();
}

function update(top: string, fromHere: ShowPath) {
  const page = new Page();
  if (renewCopy({ top, copy: ownCopy() })) {
    page.field('wrote', `${fromHere(COMMAND_COPY_FILE)}, now version ${version}`, '');
    page.line('', 'No validator can read this file. The guide “Gate a pull request” says how a person merges it.');
  } else {
    page.field('kept', `${fromHere(COMMAND_COPY_FILE)}, which is this command already`, '');
  }
  page.print();
}

export async function run(flags: InitFlags) {
  const action = actionAddress(flags);
  const repository = await findRepository();
  const top = repository?.top ?? process.cwd();
  const fromHere = (path: string) => relative('.', join(top, path));
  if (flags.update) {
    update(top, fromHere);
    return;
  }
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !process.env.CI && !flags.yes;
  const { agent, skills } = isInteractive && !existsSync(join(top, SETTINGS_FILE)) ? await ask(flags) : flags;
  const result = await initProject({
    top,
    repository,
    copy: ownCopy(),
    agent,
    skills,
    action,
    workflow: flags.workflow,
  });
  printSetup(result, fromHere);
  result.warnings.forEach(warn);
  if (isInteractive && result.settings?.checks.length) await offerTrial(result.settings.checks);
}
