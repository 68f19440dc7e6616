// The files from which checks and `setup` are proposed.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fieldsOf, git } from '../git/command.ts';
import { cannotRead, codeOf, reading } from '../system-errors.ts';
import type { Project } from './project.ts';

/** Paths are from the project's top, which is the folder `.`. */
export type ProjectFiles = Awaited<ReturnType<typeof projectFiles>>;

const LEVELS_WITHOUT_GIT = 3;
const GENERATED = /^(\..*|node_modules|venv|target)$/;

function walk(top: string, folder = '.', levels = LEVELS_WITHOUT_GIT): string[] {
  try {
    return readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (!entry.isDirectory()) return [path];
      return levels > 1 && !GENERATED.test(entry.name) ? walk(top, path, levels - 1) : [];
    });
  } catch (error) {
    if (codeOf(error) === 'EACCES') return [];
    throw cannotRead('', folder, error);
  }
}

export async function projectFiles({ top, repository }: Pick<Project, 'top' | 'repository'>) {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const paths = new Set(repository ? fieldsOf(await git(repository, list)) : walk(top));
  const exists = (folder: string, name: string) => existsSync(join(top, folder, name));
  return {
    /** Those that a clean checkout would have. */
    paths,
    /** Also if Git ignores it. */
    exists,
    isListed: (folder: string, name: string) => paths.has(posix.join(folder, name)) && exists(folder, name),
    /** Empty if there is no such file. */
    text(folder: string, name: string) {
      return reading('', posix.join(folder, name), () =>
        exists(folder, name) ? new TextDecoder().decode(readFileSync(join(top, folder, name))) : '',
      );
    },
  };
}
