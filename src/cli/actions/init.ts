import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { EXAMPLE_INTENT_FILE, SIGNERS_FILE } from '../../lib/contracts/init-files.ts';
import { hasPassed } from '../../lib/contracts/receipt-ending.ts';
import { PRESET_NAMES, setupCommandOf } from '../../lib/contracts/settings-schema.ts';
import { COMMAND_COPY_FILE, SETTINGS_FILE, WORKFLOW_FILE } from '../../lib/contracts/store-layout.ts';
import { invalidRequest } from '../../lib/errors.ts';
import { isTestCheck } from '../../lib/experiment/test-files.ts';
import { commandLine, count, someOf } from '../../lib/wording.ts';
import { findRepository } from '../../node/git/repository.ts';
import { initProject, presetsOnPath, type InitResult } from '../../node/init/init.ts';
import type { ProposedCheck } from '../../node/init/proposal.ts';
import { validatorsOf } from '../../node/init/toolchain.ts';
import { PROPOSED_WORKFLOW_FILE, updateProject, type UpdateResult } from '../../node/init/update.ts';
import { GATE_JOB } from '../../node/init/workflow-template.ts';
import { shellLine } from '../../node/process/shell-line.ts';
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

async function ask({ agent, skills, judge, action }: InitFlags, hasGit: boolean) {
  const prompts = await import('@clack/prompts');
  if (!judge && !action && hasGit) {
    const options = [
      { value: 'author' as const, hint: 'each author runs a validator, and signs' },
      { value: 'ci' as const, hint: 'CI runs the validator, and authors install nothing' },
      { value: 'none' as const, hint: 'the tests alone decide, with no model or key' },
    ];
    judge = answered(await prompts.select({ message: 'Who should judge a pull request?', options }));
  }
  const options = presetsOnPath().map((value) => ({ value }));
  if (!agent && options.length > 1) {
    agent = answered(await prompts.select({ message: 'Which agent should make and judge changes?', options }));
  }
  const message = 'Install an Agent Skill too, so that the agent in your editor can finish a change?';
  return { agent, judge, skills: skills ?? answered(await prompts.confirm({ message, initialValue: false })) };
}

function actionAddress({ action }: InitFlags): string | undefined {
  if (action !== true) return action;
  if (BUILT_FROM) return BUILT_FROM;
  const message = '--action needs an address, since this command was not built from a commit on GitHub.';
  throw invalidRequest(message, 'Give OWNER/REPOSITORY@COMMIT.');
}

/** The build makes `__filename` the command as one file. If that is what runs, Git may have converted its line ends. */
const ownCopy = () => readFileSync(__filename, 'utf8').replaceAll('\r\n', '\n');

const GUIDE = 'the guide “Gate a pull request”';
const ADD_SERVICES = 'Add any service or tool that your tests need to the workflow’s job "tests".';

type ShowPath = (path: string) => string;

function workSteps({ settings, written, listedKey }: InitResult, fromHere: ShowPath) {
  if (!settings) return [];
  const [example, intent] = [fromHere(EXAMPLE_INTENT_FILE), fromHere('intents/NAME.md')];
  const sign = listedKey ? ' --sign "$(git config user.signingkey)"' : '';
  const noCheck =
    settings.checks.length === 0 && `No check was found. Add your tests under "checks" in ${SETTINGS_FILE}.`;
  if (settings.judge !== 'author') return [noCheck, 'Test a change before you push it: ao-evidence test'];
  return [
    noCheck,
    !settings.agent && `None of ${PRESET_NAMES.join(', ')} is on the PATH. Set "agents" in ${SETTINGS_FILE}.`,
    `Describe each change in a file of its own, ${intent}${written.includes(EXAMPLE_INTENT_FILE) ? `, like ${example}` : ''}.`,
    `Have an agent make it: ao-evidence run ${intent}${sign}`,
    `Or make it yourself, and have it judged: ao-evidence validate ${intent}${sign}`,
    'For an agent in your editor, add this line to AGENTS.md: Before you finish a change, write its acceptance criteria in intents/NAME.md, run `ao-evidence validate`, and repair what it finds.',
  ];
}

function gateSteps({ written, kept, listedKey, inForce }: InitResult, fromHere: ShowPath) {
  const hasWorkflow = written.includes(WORKFLOW_FILE);
  if (!hasWorkflow && !written.includes(COMMAND_COPY_FILE)) return [];
  const needsKey = written.includes(SIGNERS_FILE) && !listedKey && inForce?.judge === 'author';
  return [
    needsKey && `No verdict passes until you add your SSH public key to ${fromHere(SIGNERS_FILE)}.`,
    !hasWorkflow && !kept.includes(WORKFLOW_FILE) && `Add the jobs from ${GUIDE} to .gitlab-ci.yml.`,
    hasWorkflow && ADD_SERVICES,
    'Commit these files to the target branch.',
    `Make the job "${GATE_JOB}" a required check. Until then, a red job blocks nothing.`,
    'Require branches to be up to date. Otherwise a green job goes stale when the target moves.',
    'Give .github/ and the settings an owner in CODEOWNERS, and require their review: a pull request can edit its own gate.',
  ];
}

function secretSteps({ ciKey, inForce }: InitResult) {
  if (!ciKey || !inForce) return [];
  const validators = validatorsOf(inForce);
  return [
    `gh secret set AO_SIGNING_KEY < ${shellLine([ciKey])}`,
    'Then delete that file: an agent that can read it can sign.',
    ...validators.map(({ secrets }) => `gh secret set ${secrets[0]}`),
    validators.length === 0 && 'Set "validate" under "agents", and add its install and its secret to the job "judge".',
    !inForce.waivers && 'Set "waivers" now, so that a person can let a change through when the model is down.',
  ];
}

function updateSteps({ written, first, target, inForce }: UpdateResult) {
  const isNewCopy = written.includes(COMMAND_COPY_FILE) || first === 'copy';
  const needsWaiver = isNewCopy && target.settings?.judge !== 'none';
  return [
    first === 'copy' &&
      `The gate on ${target.name} is too old for this version’s settings, workflow and verdicts, so merge the copy alone.`,
    needsWaiver &&
      !target.settings?.waivers &&
      `No validator can read the copy, so it needs a waiver, and ${target.name} lists nobody who may give one. Either have an administrator merge it past the red check, or first add "waivers" to ${SETTINGS_FILE} in a change of its own.${first === 'copy' ? ` Judge that change with the old copy: git show ${target.name}:${COMMAND_COPY_FILE} > ../old.cjs && node ../old.cjs validate INTENT --sign KEY` : ''}`,
    needsWaiver && 'Waive it, and commit the bundle too: ao-evidence waive --reason "Renew the gate" --sign KEY',
    written.includes(WORKFLOW_FILE) && ADD_SERVICES,
    written.includes(PROPOSED_WORKFLOW_FILE) &&
      `Your workflow has edits of its own, and was kept. Copy them into ${PROPOSED_WORKFLOW_FILE}, and put that in its place.`,
    written.includes(SETTINGS_FILE) &&
      inForce?.judge === 'author' &&
      `Each author now needs an agent, named under "agents" in ${SETTINGS_FILE}, and a key in the list that "signers" names.`,
    inForce &&
      written.includes(SETTINGS_FILE) &&
      !written.includes(WORKFLOW_FILE) &&
      `On GitLab, take the jobs for "${inForce.judge}" from ${GUIDE}.`,
    first && 'Once that is merged and fetched, run this command again for the rest.',
  ];
}

function printSetup(result: InitResult, fromHere: ShowPath, sections: Record<string, (string | false | undefined)[]>) {
  const page = new Page();
  const { written, kept, settings, listedKey } = result;
  for (const path of written) page.field('wrote', fromHere(path), '');
  for (const path of kept) page.field('kept', `${fromHere(path)}, which was there already`, '');
  for (const command of settings?.setup ?? []) page.field('setup', commandLine(setupCommandOf(command)), '');
  for (const { id, run: command } of settings?.checks ?? []) page.field('check', `${id}: ${commandLine(command)}`, '');
  page.field('agent', settings?.agent, '');
  page.field('signer', listedKey, '');
  for (const [heading, steps] of Object.entries({ ...sections, 'To give CI its secrets': secretSteps(result) })) {
    if (steps.some(Boolean)) page.heading(heading);
    for (const step of steps) if (step) page.line('- ', step);
  }
  page.print();
  result.warnings.forEach(warn);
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

export async function run(flags: InitFlags) {
  const action = actionAddress(flags);
  const repository = await findRepository();
  const top = repository?.top ?? process.cwd();
  const fromHere = (path: string) => relative('.', join(top, path));
  const request = { ...flags, action, top, repository, copy: ownCopy() };
  if (flags.update) {
    const result = await updateProject(request);
    printSetup(result, fromHere, { Next: updateSteps(result) });
    return;
  }
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !process.env.CI && !flags.yes;
  const answers = isInteractive && !existsSync(join(top, SETTINGS_FILE)) ? await ask(flags, Boolean(repository)) : {};
  const result = await initProject({ ...request, ...answers });
  printSetup(result, fromHere, {
    Next: workSteps(result, fromHere),
    'To gate pull requests': gateSteps(result, fromHere),
  });
  if (isInteractive && result.settings?.checks.length) await offerTrial(result.settings.checks);
}
