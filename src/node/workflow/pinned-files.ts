// A change must not be able to edit its own judge, so each project file that the validator's command names is pinned.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { commandLine } from '../../lib/wording.ts';
import { GitTree } from '../git/tree.ts';
import { pathInProject, type Project, type Rules } from './project.ts';

interface Content {
  bytes: Uint8Array;
  isExecutable: boolean;
}

interface Named {
  /** Which word of the command names it. */
  index: number;
  /** That word, with another file in its place. */
  rename: (file: string) => string;
  /** From the project's top. */
  path: string;
  /** Undefined if there was no such file to pin. */
  pinned?: Content;
}

const MOST_LINKS = 40;

const SHELL = /^(ba|da|z)?sh$/;
/** The file that a shell command runs, by its path or through an interpreter. */
const RUNS_FILE =
  /^(\s*(?:exec\s+|\w+=\S*\s+)*(?:(?:\.|source|(?:ba|da|z)?sh|node|python3?|ruby|perl)\s+(?:-\S+\s+)*|(?=\S*\/)))(["']?)([\w./-]+)\2(?=\s|$)/;

/**
 * What a word may name: itself, the value of `--option=FILE`, or what `sh -c` runs. A script of several commands is left
 * alone, since any of them may be running the change itself.
 */
function fileIn(words: readonly string[], index: number): { name: string; rename: Named['rename'] } | undefined {
  const word = words[index] ?? '';
  if (SHELL.test(basename(words[0] ?? '')) && /^-[a-z]*c$/.test(words[index - 1] ?? '')) {
    const [start, before = '', , name] = (!/[;|\n]|(?<!>)&/.test(word.trim()) && RUNS_FILE.exec(word)) || [];
    return start && name
      ? { name, rename: (file) => before + commandLine([file]) + word.slice(start.length) }
      : undefined;
  }
  // A first word with no slash is looked for on the PATH.
  if (index === 0 && !/[/\\]/.test(word)) return undefined;
  const option = /^--?[\w-]+=/.exec(word)?.[0] ?? '';
  return { name: word.slice(option.length), rename: (file) => option + file };
}

function onDisk(file: string): Content | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() ? { bytes: readFileSync(file), isExecutable: (stats.mode & 0o100) !== 0 } : undefined;
  } catch {
    return undefined;
  }
}

/** Links are followed as the commit has them, and out of it to the disk. */
async function inCommit(project: Project, commit: string, path: string): Promise<Content | undefined> {
  const { repository, top } = project;
  if (!repository) return undefined;
  const tree = new GitTree(repository.objects, commit);
  let [folder, rest] = ['', path.split('/')];
  for (let links = 0; rest.length > 0 && links < MOST_LINKS;) {
    const place = posix.join(folder, rest.shift() ?? '');
    const entry = await tree.entry(place);
    if (entry?.mode === 'symlink') {
      const linked = resolve(top, folder, Buffer.from(await repository.objects.read(entry.id)).toString(), ...rest);
      const inside = pathInProject(project, linked);
      if (inside === undefined) return onDisk(linked);
      [folder, rest, links] = ['', inside.split('/'), links + 1];
    } else if (entry && entry.mode !== 'submodule' && rest.length === 0) {
      return { bytes: await repository.objects.read(entry.id), isExecutable: entry.mode === 'executable' };
    } else folder = place;
  }
  return undefined;
}

export class PinnedCommand {
  readonly #top: string;
  readonly #words: readonly string[];
  readonly #named: Named[];

  private constructor(top: string, words: readonly string[], named: Named[]) {
    this.#top = top;
    this.#words = words;
    this.#named = named;
  }

  /** The files come from where the settings do: the target's tip, or the working copy as it is now. */
  static async of(words: readonly string[], project: Project, { target, isFromTarget }: Rules) {
    const named: Named[] = [];
    for (const index of words.keys()) {
      const file = fileIn(words, index);
      const path = file && pathInProject(project, resolve(project.top, file.name));
      if (!file || !path) continue;
      const pinned =
        target && isFromTarget ? await inCommit(project, target.commit, path) : onDisk(join(project.top, path));
      named.push({ index, rename: file.rename, path, pinned });
    }
    return new PinnedCommand(project.top, words, named);
  }

  /** A file that the command names and that only the change supplies. */
  suppliedBy(changedPaths: readonly string[]): string | undefined {
    const isChanged = (path: string) => changedPaths.some((each) => path === each || path.startsWith(`${each}/`));
    return this.#named.find(({ path, pinned }) => !pinned && isChanged(path) && onDisk(join(this.#top, path)))?.path;
  }

  /** The command to run. A file that is as pinned stays where it is, beside what it imports; any other is copied. */
  prepare(folder: string): string[] {
    const words = [...this.#words];
    for (const { index, rename, path, pinned } of this.#named) {
      const now = pinned && onDisk(join(this.#top, path));
      if (!pinned || (now?.isExecutable === pinned.isExecutable && Buffer.compare(now.bytes, pinned.bytes) === 0))
        continue;
      const copy = join(folder, `pinned-${index}`, basename(path));
      mkdirSync(join(copy, '..'), { recursive: true });
      writeFileSync(copy, pinned.bytes, { mode: pinned.isExecutable ? 0o700 : 0o600 });
      words[index] = rename(copy);
    }
    return words;
  }
}
