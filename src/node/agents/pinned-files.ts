// A change must not be able to edit its own judge, so each project file that a validator's command names is pinned.
import { existsSync, mkdtempSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { filesNamedBy, type NamedFile } from '../../lib/contracts/named-files.ts';
import { attempt } from '../../lib/errors.ts';
import { isAtOrUnder, moduleNameOf, pathsOf } from '../../lib/paths.ts';
import type { Difference } from '../../lib/policy/change.ts';
import { askGit } from '../git/command.ts';
import { GitTree, MOST_LINKS } from '../git/tree.ts';
import { pathWithin } from '../paths.ts';
import { pathInProject, type Project } from '../project/project.ts';
import type { ChosenSettings } from '../project/settings.ts';

interface Content {
  bytes: Uint8Array;
  isExecutable: boolean;
  /** Git's id for it, where it comes from a commit. */
  id?: string;
}

interface Pin extends NamedFile {
  /** From the project's top. */
  path: string;
  /** Undefined if there was no such file to pin. */
  pinned?: Content;
  /** Whether it is missing where the settings come from. Any such file that Git ignores is pinned as it is on disk. */
  isNew: boolean;
}

const onDisk = (file: string) =>
  attempt((): Content | undefined => {
    const stats = statSync(file);
    return stats.isFile() ? { bytes: readFileSync(file), isExecutable: (stats.mode & 0o100) !== 0 } : undefined;
  });

/** Links are followed as the commit has them, and out of it to the disk. */
async function inCommit(project: Project, tree: GitTree, path: string): Promise<Content | undefined> {
  for (let links = 0; links < MOST_LINKS; links++) {
    const entry = await tree.entry(path);
    const bytes = await tree.readFile(path);
    if (entry && bytes) return { bytes, isExecutable: entry.mode === 'executable', id: entry.id };
    const linked = await tree.followLink(path);
    if (linked === undefined) break;
    const file = resolve(project.top, linked);
    const inside = pathInProject(project, file);
    if (inside === undefined) return onDisk(file);
    path = inside;
  }
  return undefined;
}

const languageOf = (path: string) => posix.extname(path).replace(/^\.[cm]?[jt]s$/, '.js');

/** A test for whether a script may load a changed file: one beside it or below it, in its language, whose name it has. */
function loadedBy({ path: script, pinned }: Pin): (difference: Difference) => boolean {
  const words = new Set(new TextDecoder().decode(pinned?.bytes).match(/[\w-]+/g));
  return ({ path, before }) => {
    if (!pinned || languageOf(path) !== languageOf(script) || !languageOf(path)) return false;
    const inner = pathWithin(posix.dirname(script), path);
    if (inner === undefined) return false;
    // Python looks beside the script first, also for what its own library imports.
    const mayShadow = !before && /^[^/]+(?:\/__init__)?\.py$/.test(inner);
    return mayShadow || words.has(moduleNameOf(path));
  };
}

export type PinnedCommand = Awaited<ReturnType<typeof pinCommand>>;

/** The files come from where the settings do: `tree`, which is the target's tip, or the working copy as it is now. */
export async function pinCommand(words: readonly string[], project: Project, tree?: GitTree) {
  const { repository, top } = project;
  const now = (path: string) => onDisk(join(top, path));
  const pins: Pin[] = [];
  for (const named of filesNamedBy(words)) {
    const path = pathInProject(project, resolve(top, named.name));
    if (!path) continue;
    const settled = tree ? await inCommit(project, tree, path) : now(path);
    pins.push({ ...named, path, pinned: settled ?? now(path), isNew: !settled });
  }

  /** The pins whose path has changed, or the file that it leads to. */
  function changedPins(changedPaths: readonly string[]): Pin[] {
    const changed = new Set(changedPaths);

    const realPathOf = (path: string) => now(path) && pathInProject(project, realpathSync.native(join(top, path)));
    return pins.filter(({ path }) => isAtOrUnder(path, changed) || changed.has(realPathOf(path) ?? ''));
  }

  /** Git has the last word, so that a line-ending filter makes no edit. Windows shows no execute bit. */
  async function isAsPinned({ path, pinned }: Pin): Promise<boolean> {
    const current = now(path);
    if (!pinned) return true;
    if (!current || (pinned.isExecutable && !current.isExecutable && process.platform !== 'win32')) return false;
    if (Buffer.compare(current.bytes, pinned.bytes) === 0) return true;
    if (!repository || !pinned.id) return false;
    return (await askGit(repository, ['hash-object', '--', path])) === pinned.id;
  }

  return {
    uncommittedPaths: pins.flatMap(({ path, pinned }) => (pinned && !pinned.id ? path : [])),

    /** A file that the command names and that only the change supplies. */
    suppliedBy(changedPaths: readonly string[]): string | undefined {
      return changedPins(changedPaths).find(({ path, isNew }) => isNew && now(path))?.path;
    },

    /** The named files that the change edits, of which the command gets another copy, and those that it may load. */
    async editedBy(differences: readonly Difference[]): Promise<string[]> {
      const edited: string[] = [];
      for (const pin of changedPins(pathsOf(differences))) if (!(await isAsPinned(pin))) edited.push(pin.path);

      const loaded = pins.flatMap((pin) => pathsOf(differences.filter(loadedBy(pin))));
      return [...edited, ...loaded.filter((path) => !pathsOf(pins).includes(path))];
    },

    /** The command to run. A file that is as pinned stays where it is, beside what it imports; any other is copied. */
    async prepare(scratch: string): Promise<string[]> {
      const command = [...words];
      // It goes from the last to the first, so that each place is still where it was found.
      for (const pin of pins.toReversed()) {
        const { index, start, end, spell, path, pinned } = pin;
        if (!pinned || (await isAsPinned(pin))) continue;
        const copy = join(mkdtempSync(join(scratch, 'pinned-')), basename(path));
        writeFileSync(copy, pinned.bytes, { mode: pinned.isExecutable ? 0o700 : 0o600 });
        const word = command[index] ?? '';
        command[index] = word.slice(0, start) + spell(copy) + word.slice(end);
      }
      return command;
    },
  };
}

/** The validators' settings, and the version of each file that they name. A PASS is not used again once these change. */
export async function validatorVersions(project: Project, { settings, settingsTree }: ChosenSettings) {
  const validators = [settings.agents.validate, settings.agents.second];

  async function versionOf(file: string) {
    const path = pathInProject(project, file);
    const entry = path && (await settingsTree?.entry(path));
    if (entry && entry.mode !== 'symlink') return entry.id;
    const stats = existsSync(file) && statSync(file);
    return stats && stats.isFile() && [stats.size, stats.mtimeMs];
  }
  const named = validators.filter((each) => Array.isArray(each)).flatMap(filesNamedBy);
  return [validators, await Promise.all(named.map(({ name }) => versionOf(resolve(project.top, name))))];
}
