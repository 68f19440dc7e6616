import { ok, type Check } from '../rules/check.ts';
import { groupBy, remember, rememberAsync } from '../collections.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { ArchiveTree, type FirstPassPlan } from '../sources/archive/tree.ts';
import { FolderTree } from '../sources/folder.ts';
import type { FileInput, Input } from '../sources/input.ts';
import { hashContent, type Tree } from '../sources/tree.ts';
import { scopeOf } from '../contracts/scope.ts';
import { count, errorMessage } from '../wording.ts';
import { Refusal, type RunContext } from '../run-context.ts';
import { isVendored, mayBeEvidence } from './names.ts';
import { unreadableCheck } from './load-files.ts';

/** Past this many manifests, testing each member against each costs more than hashing it. */
const MOST_SCOPES = 4;

function planFirstPass(manifests: readonly Manifest[]): FirstPassPlan {
  const scopes = manifests.map(scopeOf);
  const inScope = (path: string, mayBeWrapped: boolean) =>
    scopes.some((scope) => scope.covers(path) || (mayBeWrapped && scope.covers(path.slice(path.indexOf('/') + 1))));
  return {
    keep: mayBeEvidence,
    hash: scopes.length > 0 && scopes.length <= MOST_SCOPES ? inScope : (path) => !isVendored(path),
  };
}

/** Opens folders and archives, and remembers them and their refusals. */
export class Trees {
  readonly #trees = new WeakMap<Input, FolderTree | ArchiveTree>();
  readonly #refusals = new WeakMap<Input, Check>();
  readonly #digests = new WeakMap<FileInput, string>();

  async open(inputs: readonly Input[], chosen: Input | undefined, manifests: readonly Manifest[], context: RunContext) {
    const trees: Tree[] = [];
    const checks = new Map<Input, Check>();
    const copies = await this.#copiesAmong(chosen ? [...new Set([chosen, ...inputs])] : inputs, context);
    for (const input of inputs) {
      if (copies.has(input)) continue;
      const tree = remember(this.#trees, input, () =>
        input.type === 'folder' ? new FolderTree(input) : new ArchiveTree(input),
      );
      const check =
        tree instanceof ArchiveTree ? await this.#openArchive(tree, planFirstPass(manifests), context) : tree.refusal;
      if (check) checks.set(input, check);
      if (!check || check.status === 'ok') trees.push(tree);
    }
    return { trees, checks, copies };
  }

  async #openArchive(tree: ArchiveTree, plan: FirstPassPlan, context: RunContext): Promise<Check> {
    const file = tree.input.name;
    const refused = this.#refusals.get(tree.input);
    if (refused) return refused;
    try {
      await tree.open(plan, context);
      return ok('archive.integrity', `The archive is whole, and holds ${count(tree.files, 'file')}.`, { file });
    } catch (error) {
      context.signal?.throwIfAborted();
      if (!(error instanceof Refusal)) return unreadableCheck(file, { unreadable: errorMessage(error) });
      return remember(this.#refusals, tree.input, () => ({ ...error.check, file }));
    }
  }

  /** Archives with the same bytes as an earlier one. Only those of equal size are hashed to find out. */
  async #copiesAmong(inputs: readonly Input[], context: RunContext): Promise<Set<Input>> {
    const archives = inputs.filter((input) => input.type === 'file');
    const copies = new Set<Input>();
    for (const sameSize of groupBy(archives, (input) => input.bytes.size).values()) {
      const seen = new Set<string>();
      for (const input of sameSize.length > 1 ? sameSize : []) {
        try {
          const digest = await rememberAsync(
            this.#digests,
            input,
            async () => (await hashContent(input.bytes, context)).digest,
          );
          if (seen.has(digest)) copies.add(input);
          seen.add(digest);
        } catch (error) {
          // Opening it will name the failure.
          context.rethrowUnlessReadFailure(error);
        }
      }
    }
    return copies;
  }
}
