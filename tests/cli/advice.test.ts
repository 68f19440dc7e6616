// Each command that a message advises has the arguments that it needs, and only flags that exist.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';

const program = createProgram();
const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => /^(lib|node|cli|views|verifier)\b.*\.tsx?$/.test(path))
  .map((path) => readFileSync(`src/${path}`, 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, ''));

const names = program.commands.map((command) => command.name()).join('|');
const MENTION = new RegExp(`(\\w+[.,:]? )?\\\\?\`(ao-evidence )?((?:${names})(?: [^\`\\\\$]*)?)\\\\?\``, 'g');

/** What is lacking or wrong, if anything is. */
function faultOf(words, parent = program) {
  const command = parent.commands.find((each) => each.name() === words[0]);
  if (!command) return 'no such command';
  if (words.includes('--help')) return undefined;
  if (command.commands.length > 0) return faultOf(words.slice(1), command);
  const given = [];
  const rest = words.slice(1);
  const flags = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const option = command.options.find(({ long }) => long === word);
    if (option?.required && rest.shift() === undefined) return `${word} needs a value`;
    if (option) flags.push(option);
    else if (/^--./.test(word)) return `no flag ${word}`;
    else if (word !== '--') given.push(word);
  }
  const lacking = command.options.find((option) => option.mandatory && !flags.includes(option));
  return lacking?.long ?? command.registeredArguments.filter(({ required }) => required)[given.length]?.name();
}

test('every command that is advised can be typed as it stands', () => {
  const advised = sources
    .flatMap((text) => [...text.matchAll(MENTION)])
    // A command with no flag may only be named, as in "what `ao-evidence manifest` wrote".
    .filter(
      ([, before = '', whole, line]) => line.includes(' --') || (whole && /^(run|use|with|or|from|by) $/i.test(before)),
    )
    .map(([, , , line]) => line);
  expect(advised.length).toBeGreaterThan(30);
  expect(advised.flatMap((line) => (faultOf(line.split(' ')) ? `${line}: ${faultOf(line.split(' '))}` : []))).toEqual(
    [],
  );
});
