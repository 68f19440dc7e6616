// Proposes checks from the scripts of JavaScript packages, but none that edits files or never ends.
import { posix } from 'node:path';
import { quote } from '../../lib/wording.ts';
import { withParents } from '../paths.ts';
import { installFolderOf, managerOf, readPackage } from '../project/node-packages.ts';
import type { ProjectFiles } from '../project/project-files.ts';
import type { Proposal } from './proposal.ts';
import { commandsOf, scriptChecks, withHooks, type Scripts } from './script-parts.ts';

/** For each job, the usual names of its script. The first that is fit is taken. */
const JOBS = [
  ['test', 'test:ci', 'test:run', 'test:unit'],
  ['lint', 'lint:ci', 'lint:check'],
  ['typecheck'],
  ['type-check'],
  ['check'],
];

/** Each is tried on one command of a script. `-w` and `-u` mean other things to other programs. */
const FAULTS = {
  'edits files': [
    /\s--(fix|write|apply|apply-unsafe|updateSnapshot|update-snapshots|test-update-snapshots)(=true)?(?!\S)/,
    /\bprettier\b.*\s-w(?!\S)/,
    /\b(jest|vitest|ava|playwright)\b.*\s(-u|--update)(?!\S)/,
    /\b(gts fix|dprint fmt|deno fmt|vue-cli-service lint)\b(?!.*\s--(check|no-fix)\b)/,
  ],
  'watches for changes, and never ends': [
    /\s--(watch|watchAll|watch-path)(?![\w-])(?![= ]false)/,
    /\b(tsc|mocha|vitest|ava)\b.*\s-w(?!\S)/,
    /\b(vitest (watch|dev)|cypress open|nodemon|chokidar|onchange|tsc-watch)(?!\S)/,
    /\bplaywright\b.*\s--ui(?!\S)/,
    /\bng test\b(?!.*\s--(no-watch|watch[= ]false))/,
  ],
};

const RUNS_SCRIPTS = /\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|concurrently|turbo|nx|lerna)\b|\bnode --run\b/;
/** These run a script in each package, in an order of their own. */
const TASK_RUNNER = /\b(turbo|nx|lerna)\b/;
const IN_EACH_PACKAGE = /\s(--workspaces|-ws|workspaces)(?!\S)|\b(pnpm|bun)\b.*\s(-r|--recursive|--filter|-F)\b/;
const IN_OTHER_PACKAGE = /\s(--workspace|-w|workspace|--prefix|--cwd|--dir|-C)\b|\bcd\s/;

/** The scripts that a command may name, by `lint:*` too. */
function namedIn(command: string, scripts: Scripts): string[] {
  const words = command.split(/[\s"',=]+/).map((word) => word.replace(/^(npm|pnpm|yarn|bun):/, ''));
  const isNamed = (name: string) =>
    words.some((word) => word === name || (/[:-]\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, ''))));
  return Object.keys(scripts).filter(isNamed);
}

/** What is wrong with a script, with those that run before and after it, or with any that they call. */
function faultOf(name: string, own: Scripts, others: readonly Scripts[]): string | undefined {
  const seen = new Map([own, ...others].map((scripts) => [scripts, new Set<string>()]));
  const queue = [{ name, scripts: own }];
  for (const { name, scripts } of queue) {
    if (seen.get(scripts)?.has(name)) continue;
    seen.get(scripts)?.add(name);
    const script = withHooks(scripts, name);
    const leavesPackage = [TASK_RUNNER, IN_EACH_PACKAGE, IN_OTHER_PACKAGE].some((sign) => sign.test(script));
    for (const command of commandsOf(script)) {
      const plain = command.replace(/["']/g, ' ');
      const fault = Object.entries(FAULTS).find(([, signs]) => signs.some((sign) => sign.test(plain)));
      if (fault) return fault[0];
      if (!RUNS_SCRIPTS.test(command)) continue;
      for (const each of leavesPackage ? [scripts, ...others] : [scripts])
        queue.push(...namedIn(command, each).map((called) => ({ name: called, scripts: each })));
    }
  }
  return undefined;
}

/** `npm init` writes a test script that only fails. */
const isWritten = (script = '') => script.trim() !== '' && !script.includes('no test specified');

interface Package {
  folder: string;
  /** The folder that it is installed from. */
  root: string;
  scripts: Scripts;
}

/** A workspace's script that only runs its members' is left to their own checks, whose tests are counted apart. */
function isLeftToMembers(name: string, { folder, scripts }: Package, inside: readonly Package[]): boolean {
  const commands = commandsOf(withHooks(scripts, name));
  const members = inside.filter(({ root }) => root === folder);
  return (
    commands.every((command) => IN_EACH_PACKAGE.test(command)) &&
    members.some((member) => isWritten(member.scripts[name]))
  );
}

/** The first script that is fit or, failing that, the first that is not, with its fault. */
function chooseScript(
  names: readonly string[],
  own: Package,
  all: readonly Package[],
): { name?: string; fault?: string } {
  const inside = all.filter(({ folder }) => withParents(folder).includes(own.folder, 1));
  const others = inside.map(({ scripts }) => scripts);
  let unfit;
  for (const name of names.filter((each) => isWritten(own.scripts[each]))) {
    if (isLeftToMembers(name, own, inside)) return {};
    const fault = faultOf(name, own.scripts, others);
    if (!fault) return { name };
    unfit ??= { name, fault };
  }
  return unfit ?? {};
}

const manifestIn = (folder: string) => posix.join(folder, 'package.json');

/** `folders` have a package.json, and each comes after those above it. */
export function nodeChecks(files: ProjectFiles, folders: readonly string[], proposal: Proposal) {
  const packages = folders.flatMap((folder) => {
    const scripts = readPackage(files, folder)?.scripts;
    if (scripts) return [{ folder, scripts, root: installFolderOf(files, folder) }];
    proposal.warnings.push(`${manifestIn(folder)} is not a JSON object in UTF-8, so no check was taken from it.`);
    return [];
  });

  for (const names of JOBS) {
    const withTaskRunner = new Set<string>();
    for (const own of packages) {
      const { folder, root, scripts } = own;
      if (withTaskRunner.has(root)) continue;
      const { name, fault } = chooseScript(names, own, packages);
      if (!name) continue;
      if (fault) {
        proposal.warnings.push(`The script ${quote(name)} in ${manifestIn(folder)} is no check: it ${fault}.`);
        continue;
      }
      if (TASK_RUNNER.test(scripts[name] ?? '')) withTaskRunner.add(folder);
      const checks = scriptChecks(managerOf(files, root), scripts, name);
      for (const { id, run, ...more } of checks) proposal.add(folder, id, run, more);
      if (checks.length > 1)
        proposal.warnings.push(
          `Each part of the script ${quote(name)} in ${manifestIn(folder)} is a check of its own. If you edit the script, edit the checks too.`,
        );
    }
  }
}
