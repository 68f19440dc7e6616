import { lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { scopeOf, type ScopeDeclaration } from '../../lib/contracts/scope.ts';
import { cannotRead, codeOf, Failure, given } from '../failure.ts';
import { refuseDryRun, type StoreFlags } from '../options.ts';
import { refuseGitFolder, refuseInsideGit } from './git-boundary.ts';
import type { Item } from './layout.ts';
import { cannotWrite, isPublished, makeFolder, publish } from './publish.ts';

function realFolder(root: string): string {
  try {
    if (statSync(root).isDirectory()) return realpathSync.native(root);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw cannotRead('--evidence-root', root, error);
    const hint = 'Create it first, outside any Git repository: `mkdir -m 700 DIR`.';
    throw new Failure(`${given('--evidence-root', root)} does not exist.`, hint);
  }
  throw new Failure(`${given('--evidence-root', root)} is not a folder.`, 'Name a folder.');
}

/** An evidence root that may be written to. */
export class Store {
  readonly #given: string;
  readonly #root: string;

  constructor(flags: StoreFlags) {
    refuseDryRun(flags);
    this.#given = flags.evidenceRoot;
    this.#root = realFolder(flags.evidenceRoot);
    refuseInsideGit(this.#given, this.#root, flags.excludeGitRoot ?? []);
  }

  locate(path: string): string {
    return join(this.#root, path);
  }

  #foldersAbove(path: string): string[] {
    const names = path.split('/').slice(0, -1);
    return names.map((_, index) => join(this.#root, ...names.slice(0, index + 1)));
  }

  /** Throws unless the way to the path leads only through the store's own folders. It writes nothing. */
  checkWayTo(path: string) {
    for (const folder of this.#foldersAbove(path)) {
      const stats = lstatSync(folder, { throwIfNoEntry: false });
      if (!stats) return;
      if (!stats.isDirectory()) {
        const message = `${JSON.stringify(folder)} is ${stats.isSymbolicLink() ? 'a link' : 'a file'}, where the store needs a folder.`;
        throw new Failure(message, 'Move it away, or choose another --evidence-root.');
      }
      refuseGitFolder(folder, this.#given);
    }
  }

  /** Evidence written into the subject would make the subject differ from its manifest. */
  refuseInScope(path: string, subjectRoot: string, scope: ScopeDeclaration) {
    const inSubject = relative(realpathSync.native(subjectRoot), this.locate(path)).replaceAll(sep, '/');
    if (isAbsolute(inSubject) || inSubject.startsWith('../') || !scopeOf(scope).covers(inSubject)) return;
    const message = `${given('--evidence-root', this.#given)} is in the manifest’s scope, so writing there would change the subject.`;
    throw new Failure(message, 'Move the store out of --root, or derive the manifest with an --exclude for it.');
  }

  /** Throws what `put` would, as far as that can be known without writing. */
  async checkRoomFor(item: Item) {
    try {
      this.checkWayTo(item.path);
      await isPublished(this.locate(item.path), item);
    } catch (error) {
      throw cannotWrite(this.locate(item.path), error);
    }
  }

  /** Resolves to whether the item was there already. */
  async put(item: Item): Promise<boolean> {
    try {
      this.checkWayTo(item.path);
      this.#foldersAbove(item.path).forEach(makeFolder);
    } catch (error) {
      throw cannotWrite(this.locate(item.path), error);
    }
    return publish(this.locate(item.path), item);
  }

  read(path: string): Uint8Array | undefined {
    this.checkWayTo(path);
    const target = this.locate(path);
    return lstatSync(target, { throwIfNoEntry: false })?.isFile() ? readFileSync(target) : undefined;
  }
}
