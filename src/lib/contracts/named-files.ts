// Finds the words of a command that may name a file, in a shell's `-c` script too.
import { fileName, segmentsOf } from '../paths.ts';
import { commandLine } from '../wording.ts';

export interface NamedFile {
  /** As written, from the folder in which the command starts. */
  name: string;
  /** Which word of the command has it, and where in that word. */
  index: number;
  start: number;
  end: number;
  /** What to put there in order to name another file. */
  spell: (file: string) => string;
}

const SHELL = /^(ba|da|k|z)?sh$/;
/** What may stand before a file's name in one word: an option, a variable, or curl's and others' `@`. */
const PREFIX = /^(?:-{0,2}\w[\w-]*=)?@?/;
const SHELL_WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\;|&<>()`])+/g;
const SUBSTITUTION = /(\$\(|`)([^()`]*)[)`]/g;

const unquoted = (word: string) => word.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/g, '$1$2$3');

const within = (folder: string, name: string) => (name.startsWith('/') ? name : `${folder}/${name}`);

function filesInScript(script: string, index: number, offset = 0): NamedFile[] {
  const files: NamedFile[] = [];
  let folder = '.';
  let previous = { text: '', end: 0 };
  for (const { 0: word, index: at } of script.matchAll(SHELL_WORD)) {
    const gap = script.slice(previous.end, at);
    const text = unquoted(word);
    const prefix = PREFIX.exec(text)?.[0] ?? '';
    const name = text.slice(prefix.length).replace(/^\$(PWD|\{PWD\})\//, './');
    // A command's first word is looked for on the PATH unless it has a slash.
    const isProgram = (at === 0 || /[;|&(`\n]/.test(gap)) && !prefix && !name.includes('/');
    if (previous.text === 'cd') folder = within(folder, name);
    else if (word.startsWith('"') && /\$\(|`/.test(word)) {
      for (const { 1: opening = '', 2: inner = '', index: start } of word.matchAll(SUBSTITUTION)) {
        files.push(...filesInScript(inner, index, offset + at + start + opening.length));
      }
    } else if (!isProgram && !gap.includes('>')) {
      const place = { index, start: offset + at, end: offset + at + word.length };
      const spell = (file: string) => prefix + commandLine([file]);
      files.push({ name: within(folder, name), ...place, spell });
    }
    previous = { text, end: at + word.length };
  }
  return files;
}

export function filesNamedBy(words: readonly string[]): NamedFile[] {
  return words.flatMap((word, index) => {
    const followsShell = words.slice(0, index).some((each) => SHELL.test(fileName(each.replaceAll('\\', '/'))));
    if (followsShell && /^-[a-z]*c$/.test(words[index - 1] ?? '')) return filesInScript(word, index);
    if (index === 0 && !/[/\\]/.test(word)) return [];
    const start = PREFIX.exec(word)?.[0].length ?? 0;
    return { name: word.slice(start), index, start, end: word.length, spell: (file: string) => file };
  });
}

/** Undefined for a name that is absolute, or leads out of the folder. */
export function pathFromTop(name: string): string | undefined {
  if (name.startsWith('/')) return undefined;
  const parts: string[] = [];
  for (const part of segmentsOf(name)) {
    if (part === '..' && parts.length === 0) return undefined;
    if (part === '..') parts.pop();
    else parts.push(part);
  }
  return parts.join('/') || undefined;
}

/** The project's paths that a command may name, if it starts in the project's top. */
export const pathsNamedBy = (words: readonly string[]) =>
  filesNamedBy(words).flatMap(({ name }) => pathFromTop(name) ?? []);
