// Turns one script of a package into checks: one for each part of `a && b` where that is safe, with a report if it can.
import type { Manager } from '../project/node-packages.ts';
import type { ProposedCheck } from './proposal.ts';

export type Scripts = Record<string, string>;

export const withHooks = (scripts: Scripts, name: string) =>
  ['pre', '', 'post'].flatMap((when) => scripts[when + name] ?? []).join(';');

export const commandsOf = (script: string) => script.split(/&&|\|\|?|;/).map((command) => command.trim());

/** The first that matches a command counts. `tsc` may build what the tests need, unless it is told to write nothing. */
const KINDS = Object.entries({
  test: /^(vitest|jest|mocha|ava|tape?|uvu|tsd|c8|nyc|(bun|deno|playwright) test|node( \S+)* --test)(?!\S)/,
  lint: /^(eslint|oxlint|xo|standard|biome|prettier|stylelint|svelte-check|(vue-)?tsc .*--noEmit)(?!\S)/,
  build: /^(tsc|tsup|rollup|webpack|babel|esbuild|vite build)(?!\S)/,
});

/** These add a report, and leave the runner's usual output as it is. */
const REPORT_FLAGS = Object.entries({
  vitest: '--reporter=default --reporter=junit --outputFile.junit={report}',
  jest: '--json --outputFile={report}',
  'bun test': '--reporter=junit --reporter-outfile={report}',
  'deno test': '--junit-path={report}',
});

const withoutPrefix = (command: string) => command.replace(/^((\w+=\S*|cross-env|npx) +)*/, '');

/** The package's script that a command runs, if it does nothing else. */
function scriptCalledBy(command: string, scripts: Scripts): string | undefined {
  const name = /^(?:(?:npm|pnpm|yarn|bun) run|npm(?= test$)|pnpm|yarn) (\S+)$/.exec(command)?.[1];
  return name && Object.hasOwn(scripts, name) ? name : undefined;
}

/** The kind of each command, through the scripts that it calls. It is undefined for one that is not known. */
function kindsIn(script: string, scripts: Scripts, callers: string[] = []): (string | undefined)[] {
  return commandsOf(script).flatMap((command) => {
    const called = scriptCalledBy(command, scripts);
    if (called && !callers.includes(called)) return kindsIn(withHooks(scripts, called), scripts, [...callers, called]);
    return KINDS.find(([, sign]) => sign.test(withoutPrefix(command)))?.[0];
  });
}

/** Added arguments reach only the last command, and a report would hide the tests of any other. */
function reportFlags(script: string, kinds: (string | undefined)[]): string[] {
  const last = withoutPrefix(commandsOf(script).at(-1) ?? '');
  const isOnlyRunner = kinds.filter((kind) => kind !== 'lint' && kind !== 'build').length === 1;
  if (!isOnlyRunner || /[#&<>]|--(reporter|output-?file|json|junit|\s|$)/i.test(last)) return [];
  return REPORT_FLAGS.find(([runner]) => `${last} `.startsWith(`${runner} `))?.[1].split(' ') ?? [];
}

function runScript(manager: Manager, name: string, flags: string[]): string[] {
  // Only npm needs the `--`, which pnpm would pass on to the runner.
  if (flags.length > 0) return [manager, 'run', name, ...(manager === 'npm' ? ['--'] : []), ...flags];
  // `bun test` is Bun's own runner, not the script.
  return name === 'test' && manager !== 'bun' ? [manager, name] : [manager, 'run', name];
}

/** Each form finds the package's own programs, as a script does, and downloads nothing. */
function runProgram(manager: Manager, command: string, flags: string[]): string[] {
  // npm gives this line to a shell, and the report's path may have a space.
  if (manager === 'npm') return ['npm', 'exec', '-c', [command, ...flags].join(' ').replace('{report}', '"$&"')];
  return [manager, manager === 'pnpm' ? 'exec' : 'run', ...command.split(/ +/), ...flags];
}

/** The check for a command, or for the script `name` if that is given. */
function checkFor(manager: Manager, scripts: Scripts, name: string | undefined, command = ''): ProposedCheck {
  const kinds = kindsIn(name ? withHooks(scripts, name) : command, scripts);
  const flags = reportFlags(name ? (scripts[name] ?? '') : command, kinds);
  const id = name ?? command.replace(/ .*/, '');
  const run = name ? runScript(manager, name, flags) : runProgram(manager, command, flags);
  // With "test" in its id, a check is held to the old tests even if they cannot be counted.
  if (kinds.includes('test')) return { id: id.includes('test') ? id : `test:${id}`, run };
  const isLinter = /^(lint|type-?check)/.test(id) || kinds.every((kind) => kind === 'lint');
  if (isLinter && id !== 'test') return { id, run, tests: [] };
  // A build gets no `tests`, since it must run before the tests each time, and its id must not say "test".
  return { id: id !== 'test' && kinds.every(Boolean) && id.includes('test') ? 'build' : id, run };
}

/** A missed coverage threshold would stop the rest of `a && b`, so the parts of a test script are run apart. */
export function scriptChecks(manager: Manager, scripts: Scripts, name: string): ProposedCheck[] {
  const script = withHooks(scripts, name);
  const parts = script.split('&&').map((part) => part.trim());
  const kinds = kindsIn(script, scripts);
  // `yarn run` and `bun run` would take a script for the program of the same name, and Yarn finds only packages.
  const isMistaken = ([program = '']: string[]) =>
    (/yarn|bun/.test(manager) && program in scripts) || (manager === 'yarn' && /^(node|bun|deno)$/.test(program));
  const isPlain = (part: string) =>
    /^[\w @:=,./-]+$/.test(part) && part === withoutPrefix(part) && !isMistaken(part.split(' '));
  const isSafe = (part: string) => scriptCalledBy(part, scripts) ?? isPlain(part);
  // A part of no known kind might be a test, or something that a later part needs.
  const canSplit = name.startsWith('test') && kinds.includes('test') && kinds.every(Boolean) && parts.every(isSafe);
  if (parts.length === 1 || !canSplit) return [checkFor(manager, scripts, name)];
  return parts.map((part) => checkFor(manager, scripts, scriptCalledBy(part, scripts), part));
}
