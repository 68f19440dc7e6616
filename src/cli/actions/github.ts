// The steps of the GitHub workflow. Each runs a public command, so another CI can do the same. They share files in RUNNER_TEMP.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, invalidRequest } from '../../lib/errors.ts';
import { requireTargetSettings } from '../../node/gate/from-git.ts';
import { readEvent } from '../../node/gate/github-event.ts';
import { KEPT_REFS } from '../../node/gate/kept.ts';
import { asOptions, git } from '../../node/git/command.ts';
import { withRepository } from '../../node/git/repository.ts';
import { resolveTarget } from '../../node/git/revisions.ts';
import type { GITHUB_STEPS } from '../commands/github.ts';
import { printAnnotation } from '../terminal/streams.ts';

const { env } = process;
const temporary = (name: string) => join(env.RUNNER_TEMP ?? '', name);
const RESULTS = temporary('tested/results.json');
const BUNDLE = temporary('verdict/verdict.tar.gz');
const DESCRIPTION = temporary('description');
const PREPARED = temporary('pull-request.json');
const FOR_GITHUB = ['--markdown', '--github-annotations'];

const gitLine = async (args: string[], input?: string) => (await git({ top: '.', env }, args, input)).toString().trim();
const summarise = (markdown: string) => appendFileSync(env.GITHUB_STEP_SUMMARY ?? '', `${markdown}\n\n`);

function say(level: 'error' | 'warning', message: string) {
  printAnnotation(level, { title: 'ao-evidence' }, message);
  summarise(message);
  if (level === 'error') process.exitCode = 1;
}

/** It runs before any of the pull request's code, and is the only step with the token that `gh` needs. */
async function prepare(base?: string) {
  const { judge } = await withRepository('.', async (repository) =>
    requireTargetSettings(repository, await resolveTarget(repository, base)),
  );
  const pull = { ...readEvent(env, judge !== 'author'), base: base ?? '', judge };
  for (const file of [RESULTS, BUNDLE]) mkdirSync(dirname(file), { recursive: true });
  writeFileSync(DESCRIPTION, pull.description);
  writeFileSync(PREPARED, JSON.stringify(pull));
  for (const what of pull.unread) say('warning', `${what} could not be fetched, and is not part of the request.`);
  return pull;
}

type Prepared = Awaited<ReturnType<typeof prepare>>;

/** What it prints to standard error is safe for the log already, so it is passed on as it is. */
function runSelf(args: string[], input?: string, errors: 'pipe' | 'inherit' = 'inherit') {
  return spawnSync(process.execPath, [process.argv[1] ?? '', ...args], {
    input,
    stdio: ['pipe', 'pipe', errors],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
}

const runOn = ({ base, request }: Prepared, args: string[], errors?: 'pipe') =>
  runSelf([...args, '--base', base, ...(request ? ['--request', '-'] : [])], request, errors);

function runGate(pull: Prepared, ...flags: string[]) {
  if (pull.author) flags.push(`--author=${pull.author}`);
  if (pull.judge === 'ci') flags.push('--kept', pull.number);
  return runOn(pull, ['gate', 'pr', '--tested', RESULTS, '--evidence', DESCRIPTION, ...flags], 'pipe');
}

function test(pull: Prepared) {
  const links = pull.request ? [] : ['--evidence', DESCRIPTION];
  const { status, stdout } = runOn(pull, ['test', '--out', RESULTS, ...links, ...FOR_GITHUB]);
  summarise(stdout || 'The tests could not be run. The log says why.');
  process.exitCode = status ?? 2;
}

const setOutput = (name: string, value: boolean) => appendFileSync(env.GITHUB_OUTPUT ?? '', `${name}=${value}\n`);

const sayNoVerdict = (why: string) =>
  say('error', `${why} To merge without a verdict, use \`ao-evidence waive --reason TEXT --sign KEY\`.`);

const NO_ANSWER =
  'No validator answered, so this run made no verdict. The log of the job `judge` says why. If the secret with the model’s key is missing, set it; if the model is down, wait. Then re-run all jobs.';

function judge(pull: Prepared) {
  const { stdout } = runOn(pull, ['validate', '--tested', RESULTS, '--kept', pull.number, '--out', BUNDLE, '--json']);
  const decidedBy = attempt(() => (JSON.parse(stdout) as { decided_by: unknown }).decided_by);
  setOutput('answered', decidedBy === 'validator');
  if (decidedBy !== 'validator' && decidedBy !== 'runtime') sayNoVerdict(NO_ANSWER);
}

/** Each verdict gets a ref of its own, so no run can replace another's. The workflow pushes it. */
async function keep({ number }: Prepared) {
  const key = temporary('signing-key');
  writeFileSync(key, `${env.AO_SIGNING_KEY?.trim()}\n`, { mode: 0o600 });
  const { status } = runSelf(['sign', BUNDLE, '--key', key]);
  rmSync(key);
  if (status !== 0)
    sayNoVerdict('The verdict could not be signed. Set the secret AO_SIGNING_KEY, and re-run this job.');
  // It is kept even unsigned, since a FAIL stands without a signature and a re-run must not forget it.
  const blob = await gitLine(['hash-object', '-w', '--no-filters', BUNDLE]);
  const tree = await gitLine(['mktree'], `100644 blob ${blob}\tverdict.tar.gz\n`);
  const identity = asOptions('user.name=ao-evidence', 'user.email=ao-evidence@invalid');
  const commit = await gitLine([...identity, 'commit-tree', tree, '-m', `Keep a verdict on pull request ${number}`]);
  await gitLine(['update-ref', `${KEPT_REFS}${number}/${commit}`, commit]);
}

/** The gate knows only that it has no PASS. This says why CI made none. */
async function explainRefusal({ isFork, base }: Prepared) {
  if (isFork) {
    if (await gitLine(['diff', '--name-only', `${base}...HEAD`, '--', '.github/workflows']))
      say('warning', '**This pull request edits a workflow.** On a branch here, that edit can read your secrets.');
    say(
      'error',
      'A fork gets no secrets, so CI cannot judge it. A maintainer can read the change, push it to a branch here, and open a pull request from that.',
    );
  } else if (env.JUDGE_RESULT === 'failure') {
    sayNoVerdict(NO_ANSWER);
  } else if (!env.JUDGE_RESULT) {
    say(
      'error',
      'The target’s settings say that CI judges, and this workflow has no job `judge`. Restore it, or run `ao-evidence init --update --judge ci`.',
    );
  }
}

async function gate(pull: Prepared) {
  const { status, stdout, stderr } = runGate(pull, ...FOR_GITHUB, '--html', temporary('review.html'));
  if (status !== 0 && pull.judge === 'ci') await explainRefusal(pull);
  process.stderr.write(stderr);
  // In an indented block Markdown reads nothing.
  summarise(stdout || stderr.replace(/^/gm, '    '));
  process.exitCode = status ?? 2;
}

const STEPS = {
  test,
  'needs-verdict': (pull: Prepared) => setOutput('needed', pull.judge === 'ci' && runGate(pull).status !== 0),
  judge,
  keep,
  gate,
};

export async function run(step: (typeof GITHUB_STEPS)[number], target?: string) {
  if (!env.RUNNER_TEMP) throw invalidRequest('This command runs only in a job of GitHub Actions.');
  if (step === 'prepare') await prepare(target);
  else await STEPS[step](JSON.parse(readFileSync(PREPARED, 'utf8')) as Prepared);
}
