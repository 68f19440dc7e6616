// A clean checkout with its submodules, each of which is a checkout of its own.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../disk/hasher.ts';
import { fieldsOf, tryGit, withoutRepository } from '../git/command.ts';
import { findRepository, type Repository } from '../git/repository.ts';
import { findCommit } from '../git/revisions.ts';
import { scratchObjects, type ScratchObjects } from '../git/scratch.ts';
import type { TrackedFile } from '../git/tree.ts';
import { hasNoCommit } from '../git/working-tree.ts';
import type { Warn } from '../observer.ts';
import { pathWithin } from '../paths.ts';
import { checkoutFolder } from './checkout-folder.ts';
import { removeAll } from './remove.ts';

/** The user's own copy of a submodule: in this working tree or, as for a new worktree, among the repository's modules. */
async function findSubmodule(parent: Repository, path: string, gitmodules: string): Promise<Repository | undefined> {
  const env = withoutRepository(parent.env);
  if (parent.hasWorkTree && existsSync(join(parent.top, path, '.git')))
    return findRepository(join(parent.top, path), env);
  const listing = await tryGit(parent, ['config', '-z', '--file', gitmodules, '--get-regexp', String.raw`\.path$`]);
  const setting = fieldsOf(listing.stdout).find((each) => each.endsWith(`.path\n${path}`));
  const name = setting?.slice('submodule.'.length, -`.path\n${path}`.length);
  if (!name || name.split(/[/\\]/).includes('..')) return undefined;
  const folders = [parent.gitFolder, parent.commonFolder].map((folder) => join(folder, 'modules', name));
  const gitFolder = folders.find((folder) => existsSync(join(folder, 'HEAD')));
  return (
    (gitFolder && findRepository(gitFolder, { ...env, GIT_DIR: gitFolder, GIT_WORK_TREE: gitFolder })) || undefined
  );
}

export class CheckoutTree {
  readonly top: string;
  readonly #scratch: ScratchObjects;
  readonly #folder: ReturnType<typeof checkoutFolder>;
  readonly #indexFolder: string;
  #submodules = new Map<string, CheckoutTree>();

  /** `indexFolder` lies outside `top`. */
  constructor(scratch: ScratchObjects, top: string, indexFolder: string) {
    mkdirSync(indexFolder, { recursive: true });
    this.top = top;
    this.#scratch = scratch;
    this.#indexFolder = indexFolder;
    this.#folder = checkoutFolder(scratch, top, join(indexFolder, 'index'));
  }

  async #openSubmodule(path: string, commit: string): Promise<CheckoutTree | undefined> {
    const repository = await findSubmodule(this.#scratch.repository, path, join(this.top, '.gitmodules'));
    if (!repository || !(await findCommit(repository, commit))) return undefined;
    const name = sha256(path).slice(0, 16);
    const scratch = scratchObjects(repository, join(this.#scratch.folder, name));
    return new CheckoutTree(scratch, join(this.top, path), join(this.#indexFolder, name));
  }

  /** Resolves to the commit's files, with those of its submodules. */
  async fill(commit: string, warn: Warn): Promise<TrackedFile[]> {
    this.#submodules = new Map();
    let files = await this.#folder.fill(commit);
    for (const { path, id: wanted } of files.filter(({ mode }) => mode === 'submodule')) {
      const submodule = await this.#openSubmodule(path, wanted);
      if (submodule) {
        const inner = await submodule.fill(wanted, warn);
        files = files.concat(inner.map((file) => ({ ...file, path: `${path}/${file.path}` })));
        this.#submodules.set(path, submodule);
        continue;
      }
      for (const name of readdirSync(join(this.top, path))) removeAll(join(this.top, path, name));
      if (hasNoCommit({ id: wanted })) continue;
      warn(
        `The submodule ${path} is empty in the clean checkout, since its commit ${wanted.slice(0, 12)} is not here. Fetch it with \`git submodule update --init --recursive\`.`,
      );
    }
    return files;
  }

  async removeUntracked(installed?: readonly string[]) {
    await this.#folder.removeUntracked(installed);
    for (const [path, submodule] of this.#submodules)
      await submodule.removeUntracked(installed?.flatMap((each) => pathWithin(path, each) ?? []));
  }

  async listUntracked(): Promise<string[]> {
    const paths = await this.#folder.listUntracked();
    for (const [path, submodule] of this.#submodules)
      paths.push(...(await submodule.listUntracked()).map((each) => `${path}/${each}`));
    return paths;
  }

  async listDifferences(): Promise<{ edited: string[]; added: string[] }> {
    const { edited, added } = await this.#folder.listDifferences();
    for (const [path, submodule] of this.#submodules) {
      const inner = await submodule.listDifferences();
      edited.push(...inner.edited.map((each) => `${path}/${each}`));
      added.push(...inner.added.map((each) => `${path}/${each}`));
    }
    return { edited, added };
  }
}
