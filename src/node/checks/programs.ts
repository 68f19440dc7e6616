// What is wrong with the checks' settings, found before any program is launched.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { setupCommandOf } from '../../lib/contracts/settings-schema.ts';
import { SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { invalidSettings, ownError } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';
import { tryGit } from '../git/command.ts';
import { requireProgram } from '../process/find-program.ts';
import type { CommandContext } from '../project/context.ts';
import { projectFiles } from '../project/project-files.ts';
import type { Project } from '../project/project.ts';
import { jsonLine } from '../project/settings.ts';
import { PACKAGE_FOLDERS } from './checkout-folder.ts';
import { describeStep, notFoundError } from './logged.ts';

export const hasCleanCheckout = ({ repository }: Project, { setup }: Settings) =>
  repository !== undefined && setup !== false;

/** Throws if the checks need installed packages, and the settings do not say how a clean checkout gets them. */
export async function requireSetup({ repository, top }: Project, { setup, checks }: Settings) {
  if (!repository || setup !== undefined || checks.length === 0) return;
  const folders = [...new Set(['.', ...checks.map(({ cwd = '.' }) => cwd)])];
  for (const path of folders.flatMap((folder) => PACKAGE_FOLDERS.map((name) => posix.join(folder, name)))) {
    if (!existsSync(join(top, path))) continue;
    // A virtual environment may ignore itself, from inside. Git follows no link, so a link is asked about as it is.
    const answers = await Promise.all(
      [`${path}/file`, path].map((each) => tryGit(repository, ['check-ignore', '-q', each])),
    );
    if (answers.every(({ code }) => code !== 0)) continue;
    const message = `The checks run in a clean checkout, which has no ${quote(path)}, and ${SETTINGS_FILE} has no "setup" to make one.`;
    const { proposeSetup } = await import('../project/propose-setup.ts');
    const proposed = proposeSetup(await projectFiles({ repository, top }), folders);
    const line = `"setup": ${jsonLine(proposed)},`;
    const hint = `Add the commands that install your packages: \`${line}\`. An empty list says that none are needed, and \`false\` runs the checks in place, without the old tests.`;
    throw invalidSettings(message, hint);
  }
}

/**
 * Throws if a program that is sure to be needed is not on the PATH. One that `setup` may install, or that the change
 * may add, is looked for when its turn comes.
 */
export function requireCheckPrograms({ project, env }: CommandContext, { setup, checks }: Settings) {
  const [first] = (project.repository && setup) || [];
  const always = checks.filter(({ tier, paths = [] }) => tier === 'fast' && paths.length === 0);
  const needed = first
    ? always.slice(0, 1).map(() => ({ kind: 'setup' as const, name: '', program: setupCommandOf(first)[0], env }))
    : always.map((check) => ({
        kind: 'check' as const,
        name: check.id,
        program: check.run[0],
        env: { ...env, ...check.env },
      }));
  for (const step of needed) {
    try {
      if (step.program && !/[/\\]/.test(step.program))
        requireProgram(step.program, { cwd: project.top, env: step.env });
    } catch (error) {
      throw notFoundError(describeStep(step), ownError(error));
    }
  }
}
