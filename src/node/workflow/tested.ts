// `validate --tested`: judges a change by results from another job, and runs nothing that the change could supply.
import { writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import type { LoggedRun } from '../../lib/contracts/results-schema.ts';
import { canonicalJson } from '../../lib/encoding/canonical.ts';
import { invalidRequest } from '../../lib/errors.ts';
import type { CheckRun } from '../../lib/loop/callbacks.ts';
import type { TestResults } from '../../lib/loop/test-results.ts';
import { aboutChange, whyNotAbout } from '../../lib/policy/gate-tested.ts';
import { withoutEvidence } from '../change/outline.ts';
import type { FileChange } from '../change/subject.ts';
import { CheckoutTree } from '../checks/checkout-tree.ts';
import { readResults } from '../gate/results-file.ts';
import { fieldsOf, tryGit } from '../git/command.ts';
import { type ProjectRequest, findProject, pathInProject } from '../project/project.ts';
import type { OpenChange } from './open-change.ts';

export const aboutOf = async ({ start, ownPaths, settings, intent }: OpenChange) =>
  aboutChange(start.baseId, await withoutEvidence(start, ownPaths), settings, intent);

/** Leaves the project out of the PATH, and turns off every Git filter but LFS, since one may name a script of the project's. */
export async function environmentWithoutChange(request: ProjectRequest): Promise<NodeJS.ProcessEnv> {
  const project = await findProject(request);
  const { env, repository } = project;
  const folders = (env.PATH ?? '')
    .split(delimiter)
    .filter((each) => isAbsolute(each) && pathInProject(project, each) === undefined);
  const listing =
    repository && (await tryGit(repository, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.']));
  const keys = listing ? fieldsOf(listing.stdout).filter((key) => !key.startsWith('filter.lfs.')) : [];
  const safe: NodeJS.ProcessEnv = { ...env, PATH: folders.join(delimiter) };
  let at = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const key of keys) {
    safe[`GIT_CONFIG_KEY_${at}`] = key;
    safe[`GIT_CONFIG_VALUE_${at++}`] = '';
  }
  return { ...safe, GIT_CONFIG_COUNT: String(at) };
}

/** It throws unless the file holds results for exactly this change. */
export async function readTestResults(change: OpenChange, subject: FileChange, file: string): Promise<TestResults> {
  const refusal = (message: string) =>
    invalidRequest(message, 'Run `ao-evidence test --out FILE` on these files, with the same intent and target.');
  const results = await readResults(resolve(change.project.cwd, file));
  if (typeof results === 'string') throw refusal(results);
  const { facts, runs, failed_setup } = results;
  const other = whyNotAbout(results, await aboutOf(change));
  if (other) throw refusal(other);
  const selected = failed_setup ? [] : subject.checks.map(({ run }) => run);
  if (
    !facts ||
    facts.checks.length !== runs.length ||
    canonicalJson(runs.map(({ head }) => head.command)) !== canonicalJson(selected)
  ) {
    throw refusal('The results are not of the checks that this change selects.');
  }

  let logs = 0;
  function runOf({ log_end, ...run }: LoggedRun): CheckRun {
    const log = join(change.scratch, `tested-${logs++}.log`);
    writeFileSync(log, log_end);
    return { ...run, log };
  }
  const checks = runs.map(({ head, refused }, at) => {
    const { tests = null, given, head: measured } = facts.checks[at] ?? {};
    const reported = {
      counts: measured?.counts ?? undefined,
      foundNoTest: measured?.found_no_test,
      reportFault: measured?.report_fault,
    };
    return { run: { ...runOf(head), ...reported }, tests, given, refusedRun: refused && runOf(refused) };
  });
  return {
    isInPlace: facts.place === 'in-place',
    isFromCi: true,
    failedSetup: failed_setup && runOf(failed_setup),
    checks,
  };
}

/** A folder with the target's files, in which a validator's own command can load nothing from the change. */
export async function checkOutTarget({ start, target, scratch, warn }: OpenChange): Promise<string | undefined> {
  if (!start.git || !target) return undefined;
  const top = join(scratch, 'target');
  await new CheckoutTree(start.git.scratch, top, join(scratch, 'target-index')).fill(target.commit, warn);
  return top;
}
