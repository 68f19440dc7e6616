// One run in the clean checkout: fills it with a commit's files, prepares it, and runs checks there.
import { hasPassed } from '../../lib/contracts/receipt-ending.ts';
import { DEFAULTS, isOnce, setupCommandOf, type SetupEntry } from '../../lib/contracts/settings-schema.ts';
import type { CheckSetting } from '../../lib/contracts/settings.ts';
import { mayRunTests } from '../../lib/experiment/test-files.ts';
import type { CheckRun, Trial, TrialResult } from '../../lib/loop/callbacks.ts';
import { fileName } from '../../lib/paths.ts';
import { commandLine, someQuoted } from '../../lib/wording.ts';
import type { GitSnapshot } from '../change/snapshot.ts';
import type { FileChange } from '../change/subject.ts';
import type { CommandContext } from '../project/context.ts';
import { PACKAGE_FOLDERS } from './checkout-folder.ts';
import { openCheckoutFolder } from './checkout-location.ts';
import { CheckoutTree } from './checkout-tree.ts';
import { ignoredFilesNamedIn } from './ignored-files.ts';
import { installRecord } from './install.ts';
import { mayBeChangesFault, runLogged } from './logged.ts';
import { redirectionInto } from './redirection.ts';
import { removeReports, reportMatcher } from './report-files.ts';
import { programOf, type CheckProgram } from './runner.ts';

interface CheckoutRun {
  commit: string;
  purpose: Trial['purpose'];
  setup: readonly SetupEntry[];
  round: number;
}

/** Runs the checks in order, and gives one run for each. */
export async function runInCheckout(
  context: CommandContext,
  { snapshot, changedPaths }: Pick<FileChange, 'snapshot' | 'changedPaths'>,
  { commit, purpose, setup, round }: CheckoutRun,
  checks: readonly CheckSetting[],
): Promise<TrialResult> {
  const { scratch } = snapshot.git as GitSnapshot;
  const isHead = purpose === 'head';
  const location = await openCheckoutFolder(context);
  const { top } = location;
  const checkout = new CheckoutTree(scratch, top, location.indexFolder);
  const files = await checkout.fill(commit, context.warn);
  const install = installRecord(location, files, setup);
  await checkout.removeUntracked(install.kept);
  const redirection = redirectionInto(location, files);
  const links = redirection.redirectLinks(isHead ? changedPaths : []);
  const env = redirection.inherited(context.env);

  async function run(kind: 'check' | 'setup', name: string, program: CheckProgram, cwd?: string) {
    const mayBeMissing = !isHead || mayBeChangesFault({ run: [...program.command], cwd }, top, changedPaths);
    const step = { kind, name, round, checkout: { purpose, folder: top } };
    const ran = await runLogged(context, step, program, mayBeMissing);
    if (isHead && !hasPassed(ran)) ran.ignoredFiles = await ignoredFilesNamedIn(ran.log, scratch.repository, top);
    const { edited, added } = await checkout.listDifferences();
    return { ran, added, edited: edited.filter((path) => !links.includes(path)) };
  }

  // What `setup` adds would be there in any clone that is set up, so only its edits count against it.
  let known = new Set(install.kept);
  for (const entry of setup) {
    if (isOnce(entry) && install.kept) continue;
    const command = setupCommandOf(entry);
    const before = isOnce(entry) && new Set(await checkout.listUntracked());
    const program = {
      command,
      cwd: top,
      env: { ...env, CI: 'true', AO_PROJECT: context.project.top },
      timeoutSeconds: DEFAULTS.checkTimeout,
    };
    const { ran, edited, added } = await run('setup', commandLine(command), program);
    const altered = edited.length > 0 ? edited : undefined;
    if (altered || !hasPassed(ran)) return { kind: 'setup-failed', run: { ...ran, altered } };
    if (before) {
      const isMade = (path: string) => !before.has(path) || PACKAGE_FOLDERS.includes(fileName(path));
      const made = (await checkout.listUntracked()).filter(isMade);
      const built = install.note(
        made,
        added.filter((path) => !known.has(path)),
      );
      if (isHead && built.length > 0)
        context.warn(
          `${commandLine(command)} runs every time despite "once", because it writes ignored files that are not packages: ${someQuoted(built)}.`,
        );
    }
    // A build that fails after the install is no reason to install again.
    if (entry === setup.findLast(isOnce)) install.save();
    known = new Set(added);
  }
  if (!setup.some(isOnce)) install.save();

  const runs: CheckRun[] = [];
  const isReport = reportMatcher(checks);
  for (const check of checks) {
    removeReports(check, top);
    const redirected = { ...check, env: redirection.variables(check.env) };
    const program = { ...programOf(redirected, top, env), countsTests: mayRunTests(check), isBase: purpose === 'base' };
    const { ran, edited, added } = await run('check', check.id, program, check.cwd);
    // An old test may leave a new file behind, which says nothing against the change.
    const altered = [...edited, ...added.filter((path) => isHead && !known.has(path))].filter(
      (path) => !isReport(path),
    );
    runs.push({ ...ran, altered: altered.length > 0 ? altered : undefined });
  }
  return { kind: 'ran', runs };
}
