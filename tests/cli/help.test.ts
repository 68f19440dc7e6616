import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { describeCommands } from '../../scripts/reference/commands.ts';
import { createProgram } from '../../src/cli/program.ts';
import { CLI, expectRefusal, NODE, scratchFolder } from '../support/cli.ts';

const program = createProgram();

function commandsUnder(parent, above = []) {
  return parent.commands.flatMap((command) => {
    const words = [...above, command.name()];
    return command.commands.length > 0 ? commandsUnder(command, words) : [[words.join(' '), command]];
  });
}
const COMMANDS = commandsUnder(program);

function helpOf(command) {
  let text = '';
  command.configureOutput({ writeOut: (more) => (text += more) }).outputHelp();
  return text;
}

test('the reference has every command, with each flag that its help shows and an example', () => {
  const described = describeCommands();
  expect(described.map(({ name }) => name)).toEqual(COMMANDS.map(([name]) => name));
  for (const [at, [name, command]] of COMMANDS.entries()) {
    const { terms, example, group } = described[at];
    const shown = helpOf(command).match(/(?<=^ {2})--(?!help\b)[a-z-]+/gm) ?? [];
    expect(Object.keys(terms).flatMap((term) => term.match(/^--[a-z-]+/) ?? [])).toEqual(shown);
    expect(example).toContain(`ao-evidence ${name}`);
    expect(group).not.toBe('');
  }
  expect(described.find(({ name }) => name === 'verify').notes).toEqual([expect.stringMatching(/^Exit codes:\n/)]);
});

test('the everyday commands come first', () => {
  const listed = helpOf(program)
    .split('Everyday commands:')[1]
    .match(/^ {2}[a-z-]+/gm)
    .map((name) => name.trim());
  const everyday = ['init', 'test', 'run', 'validate', 'status', 'verify', 'link', 'sign', 'gate', 'audit', 'explain'];
  expect(listed.slice(0, everyday.length + 1)).toEqual([...everyday, 'snapshot-intent']);
});

test('each flag is shown in one spelling', () => {
  expect(COMMANDS.filter(([, command]) => /^ +-\w\b|--output/m.test(helpOf(command))).map(([name]) => name)).toEqual(
    [],
  );
});

test('a nested command reports a wrong flag as the others do', () => {
  const result = spawnSync(NODE, [CLI, 'memory', 'recall', '--wrong'], { encoding: 'utf8' });
  expectRefusal(result, /--wrong[^]*ao-evidence memory recall --help/, 2);
});

test.each([
  ['a limit on file size', 'ulimit -f 1; "$@" > out', ['--help'], /file too large/],
  ['a full disk', '"$@" > /dev/full', ['--version'], /no space left/],
])('output that %s cuts short is an error', (_, script, args, words) => {
  const result = spawnSync('sh', ['-c', script, 'sh', NODE, CLI, ...args], { cwd: scratchFolder(), encoding: 'utf8' });
  expectRefusal(result, words, 2);
});
