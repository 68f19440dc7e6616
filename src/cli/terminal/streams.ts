// Writes to standard output and standard error.
import { fstatSync, writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import pico from 'picocolors';
import type { RunOptions } from '../../lib/run-context.ts';
import { byteSize, count, visibleLine, visibleText } from '../../lib/wording.ts';
import { nodeHasher } from '../../node/disk/hasher.ts';
import type { ProgramRequest } from '../../node/process/run-program.ts';
import { cannotWrite } from '../../node/system-errors.ts';
import { Log } from './log-commands.ts';

const isRich = (stream: NodeJS.WriteStream) => stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

/** `isTTY` is undefined for a pipe, and given that, picocolors would choose for itself. */
export const colorsOf = (stream: NodeJS.WriteStream) => pico.createColors(isRich(stream) ? true : false);

const CLEAR_LINE = '\r\x1b[K';
let isShowingProgress = false;

function clearProgress() {
  if (isShowingProgress) process.stderr.write(CLEAR_LINE);
  isShowingProgress = false;
}

export const cannotPrint = (error: unknown) => cannotWrite('', error, 'to standard output');

/** `both` is what a log gets that takes the two streams together. */
const logs = { stdout: new Log(), stderr: new Log(), both: new Log() };

/** All that we print passes here, so no agent's, check's or user's text can give a command to a CI runner. */
function forLog(text: string, stream: 'stdout' | 'stderr'): string {
  const safe = logs.both.withoutCommands(logs[stream].withoutCommands(text));
  for (const log of [logs[stream], logs.both]) log.record(safe);
  return safe;
}

/** It throws if the output is a file that did not take all of the text. */
export function toStdout(given: string) {
  clearProgress();
  const text = forLog(given, 'stdout');
  const stats = fstatSync(1);
  if (process.stdout.isTTY || !(stats.isFile() || stats.isCharacterDevice())) return void process.stdout.write(text);
  try {
    // Node's own stream makes one write to a file, and does not look at how much of it went in.
    writeFileSync(1, Buffer.from(text));
  } catch (error) {
    throw cannotPrint(error);
  }
}

export function toStderr(text: string) {
  clearProgress();
  process.stderr.write(forLog(text, 'stderr'));
}

/** One line of standard output, with its control characters spelt out. */
export function printLine(text: string) {
  toStdout(`${visibleLine(text)}\n`);
}

/** The engine's options for a command: Node's hasher, and one line of progress on a terminal. */
export function runOptions(): RunOptions {
  if (!isRich(process.stderr)) return { hasher: nodeHasher };
  return {
    hasher: nodeHasher,
    onProgress({ name, files, bytes, fraction }) {
      const done = fraction === undefined ? '' : ` (${Math.floor(100 * fraction)}%)`;
      const line = `${count(files, 'file')}, ${byteSize(bytes)} read${done}: ${visibleLine(name)}`;
      // With wrapping off, a long name cannot spill onto a line that would not be cleared.
      toStderr(`\x1b[?7l${line}\x1b[?7h`);
      isShowingProgress = true;
    },
  };
}

export function warn(message: string) {
  toStderr(`${colorsOf(process.stderr).yellow('warning:')} ${visibleLine(message)} [notice]\n`);
}

/** JSON allows these raw inside a string, and a terminal would act on them. */
const RAW_CONTROLS = /[\x7f-\x9f\p{Cf}\u2028\u2029]/gu;
const asEscapes = (text: string) =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function printJson(value: unknown) {
  toStdout(`${JSON.stringify(value, null, 2).replace(RAW_CONTROLS, asEscapes)}\n`);
}

/** The whole result as JSON or, for `--print`, one field as plain text. */
export function printResult(result: Record<string, unknown>, field?: string) {
  if (field) printLine(String(result[field]));
  else printJson(result);
}

const escaped = (text: string, special: RegExp) =>
  visibleText(text).replace(
    special,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );

/** Prints a GitHub Actions workflow command. Escaping keeps a name from ending it and starting another. */
export function printAnnotation(
  level: 'error' | 'warning',
  properties: { file?: string; title: string },
  message: string,
) {
  const listed = Object.entries(properties).flatMap(([name, value]) =>
    value ? [`${name}=${escaped(value, /[%\n:,]/g)}`] : [],
  );
  if (logs.stderr.isMidLine || logs.both.isMidLine) toStderr('\n');
  process.stderr.write(`::${level} ${listed.join(',')}::${escaped(message.trim(), /[%\n]/g)}\n`);
}

/** Shows one program's output on standard error as plain text, and holds the program back while our reader is slow. */
export function programEcho(): NonNullable<ProgramRequest['onOutput']> {
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let drained: Promise<unknown> | undefined;
  return (chunk, stream) => {
    const text = stripVTControlCharacters(decoders[stream].decode(chunk, { stream: true }));
    toStderr(visibleText(text.replace(/\r\n?/g, '\n')));
    if (!process.stderr.writableNeedDrain) return undefined;
    return (drained ??= new Promise((resume) => process.stderr.once('drain', resume)).then(
      () => (drained = undefined),
    ));
  };
}
