// Turns the paths on a command line into bytes and inputs.
import { createReadStream, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { remember, rememberAsync } from '../lib/collections.ts';
import { EvidenceError, invalidRequest } from '../lib/errors.ts';
import type { FileInput, Input } from '../lib/sources/input.ts';
import { memoryFile } from '../lib/sources/memory.ts';
import { byteSize } from '../lib/wording.ts';
import { diskInput } from '../node/disk/input.ts';
import { cannotRead, given } from '../node/system-errors.ts';

const MOST_IN_MEMORY = 2 ** 30;

export const isLink = (word: string) =>
  /^https?:\/\/|(#|%23)(verdict|files)(=|%3D)|https?:\/\/[^]*#/i.test(word) && !existsSync(word);

const isStdin = (path: string) => path === '-' || path === '/dev/stdin';
let stdinReader: string | undefined;

function stdinFor(reader: string) {
  if (stdinReader !== undefined) {
    throw invalidRequest(`Both ${stdinReader} and ${reader} read standard input.`, 'Give one of them a file.');
  }
  stdinReader = reader;
  return process.stdin;
}

/** The exact bytes of a file, a pipe or, for `-`, standard input. */
export async function readArgument(flag: string, path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const source: AsyncIterable<Buffer> = isStdin(path) ? stdinFor(given(flag, path)) : createReadStream(path);
    for await (const chunk of source) {
      chunks.push(chunk);
      if ((size += chunk.length) <= MOST_IN_MEMORY) continue;
      const hint = 'Check that it is the right input. An archive of that size has to be a file, not a pipe.';
      throw new EvidenceError('file.unreadable', `${given(flag, path)} holds more than ${byteSize(MOST_IN_MEMORY)}.`, {
        hint,
      });
    }
  } catch (error) {
    throw cannotRead(flag, path, error);
  }
  return Buffer.concat(chunks);
}

/** A brace, after any byte order mark and white space, in UTF-8 or UTF-16. */
const OPENS_AS_JSON = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*\{/;

/** A pipe has no name's ending to say that it should be JSON, so broken JSON from one would pass for an intent. */
function pipeName(path: string, bytes: Buffer): string {
  if (!isStdin(path) && !/^\d+$/.test(basename(path))) return path;
  return `${isStdin(path) ? 'stdin' : path}${OPENS_AS_JSON.test(bytes.toString('latin1', 0, 1024)) ? '.json' : ''}`;
}

/** Opens the paths given to `verify`, so that two spellings of one path are one input. */
export class InputArguments {
  readonly #opened = new Map<string, Input>();

  async open(flag: string, path: string): Promise<Input> {
    try {
      const stats = isStdin(path) ? undefined : statSync(path, { bigint: true });
      if (stats?.isDirectory() || stats?.isFile()) {
        // A file's name is checked too, so a link to it under another name is another input.
        const key = `${realpathSync.native(path)}\0${stats.isFile() ? basename(path) : ''}`;
        return remember(this.#opened, key, () => diskInput(path));
      }
      return await rememberAsync(this.#opened, stats ? `${stats.dev}:${stats.ino}` : '-', async () => {
        const bytes = await readArgument(flag, path);
        if (bytes.length === 0)
          throw new EvidenceError('file.unreadable', `Nothing came from ${given(flag, path)}.`, {
            hint: 'See whether the command that feeds it failed.',
          });
        return memoryFile(pipeName(path, bytes), new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
      });
    } catch (error) {
      throw cannotRead(flag, path, error);
    }
  }
}

/** Each `--evidence`: a file, a folder, a review link, or - for standard input. */
export async function readEvidenceArguments(words: readonly string[] = []): Promise<FileInput[]> {
  const inputs: FileInput[] = [];
  // A folder stands for the files in it, and may be empty.
  const filesOf = (word: string) =>
    !isLink(word) && statSync(word, { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(word, { recursive: true, encoding: 'utf8' })
          .map((name) => join(word, name))
          .filter((file) => statSync(file).isFile())
          .sort()
      : word;
  for (const word of words.flatMap(filesOf)) {
    const name = word === '-' ? 'standard input' : word;
    inputs.push(
      isLink(word) ? memoryFile('--evidence', word) : memoryFile(name, await readArgument('--evidence', word)),
    );
  }
  return inputs;
}

/** The text of `--request`, where - is standard input. */
export async function readRequestArgument(word: string | undefined): Promise<string | undefined> {
  return word === '-' ? new TextDecoder().decode(await readArgument('--request', word)) : word;
}
