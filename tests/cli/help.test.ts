import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { CLI, expectRefusal, NODE, scratchFolder } from '../support/cli.ts';
import { referencePages } from '../support/reference.ts';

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

/** What the reference says of a command: each page that has it, less the sections of other commands. */
function documentationOf(name) {
  const headingOf = (section) => /^#+ `?(?:ao-evidence )?([^`\n]*)/.exec(section)?.[1];
  const isAnothers = (section) => COMMANDS.some(([other]) => other !== name && other === headingOf(section));
  const pages = referencePages().map((page) => page.split(/^(?=#{2,3} )/m));
  const headed = pages.filter((sections) => sections.some((section) => headingOf(section) === name));
  const shown = pages.filter((sections) => new RegExp(`(ao-evidence |\`)${name}\\b`).test(sections.join('')));
  return (headed.length > 0 ? headed : shown)
    .flatMap((sections) => sections.filter((each) => !isAnothers(each)))
    .join('');
}

test.each(COMMANDS)('%s has an example, and the reference has it and its flags', (name, command) => {
  expect(helpOf(command)).toMatch(new RegExp(`Example:\\n[^]*ao-evidence ${name}\\b`));
  const text = documentationOf(name);
  expect(text).not.toBe('');
  const isDocumented = ({ long, short }) => new RegExp(`(${long}|\`${short ?? long})(?![\\w-])`).test(text);
  expect(command.options.filter((option) => !isDocumented(option)).map(({ long }) => long)).toEqual([]);
});

test('the everyday commands come first', () => {
  const listed = helpOf(program)
    .split('Everyday commands:')[1]
    .match(/^ {2}[a-z-]+/gm)
    .map((name) => name.trim());
  const everyday = ['init', 'run', 'validate', 'status', 'verify', 'link', 'sign', 'gate'];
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
