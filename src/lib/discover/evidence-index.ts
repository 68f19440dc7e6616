import type { Check } from '../rules/check.ts';
import { remember } from '../collections.ts';
import type { ManifestReading } from '../contracts/manifest.ts';
import { mayOpenJson } from '../contracts/reading.ts';
import { fileName } from '../paths.ts';
import { labelOf, walk, type Tree } from '../sources/tree.ts';
import type { RunContext } from '../run-context.ts';
import { isIntentName, isJsonName, isVendored } from '../inputs/names.ts';
import {
  isOfKind,
  loadDocuments,
  hashTreeFiles,
  unreadableCheck,
  type Document,
  type SuppliedFile,
} from '../inputs/load-files.ts';

export type ManifestFile = Document<ManifestReading>;

/** Some files of one tree, worked out only if the search gets that far. */
export type Shelf = () => Promise<{ tree: Tree; paths: string[] }>;

/** Finds intents, manifests and cited files by digest, reading no further than it must. */
export class Partners {
  /** By the SHA-256 of their bytes. */
  readonly files = new Map<string, SuppliedFile>();
  /** By their recomputed digest. */
  readonly manifests = new Map<string, ManifestFile>();
  /** By a digest that they state and do not have. Only for saying why a manifest was not found. */
  readonly pretenders = new Map<string, ManifestFile>();
  /** Files in trees that have a cited name, whatever their digest. */
  readonly namesakes = new Map<string, SuppliedFile>();
  /** What the search could not read, by file. */
  readonly problems = new Map<string | undefined, Check>();
  readonly #listings = new Map<Tree, Promise<string[]>>();
  readonly #cited: ReadonlySet<string>;
  readonly #context: RunContext;

  constructor(citedNames: ReadonlySet<string>, context: RunContext) {
    this.#cited = citedNames;
    this.#context = context;
  }

  addFiles(files: readonly SuppliedFile[]) {
    for (const file of files) {
      remember(this.files, file.digest, () => file);
      if ('tree' in file.source && this.#cited.has(file.name)) this.namesakes.set(file.label, file);
    }
  }

  addManifests(documents: readonly Document[]) {
    for (const file of documents.filter(isOfKind('manifest'))) {
      const { digest, stated } = file.reading;
      // A copy with malformed `git_metadata` has the same digest, and gives way to a sound one.
      if (digest && !this.manifests.get(digest)?.reading.manifest) this.manifests.set(digest, file);
      if (!digest && stated) remember(this.pretenders, stated, () => file);
    }
  }

  /** In each tree, the JSON files, the cited ones and those named like an intent; the likeliest first. */
  namedIn(trees: readonly Tree[]): Shelf[] {
    const isCited = (name: string) => this.#cited.has(name);
    const isLikely = (name: string) =>
      isCited(name) || isIntentName(name) || (isJsonName(name) && /manifest|^[0-9a-f]{64}/i.test(name));
    return [isLikely, isJsonName].flatMap((fits) => trees.map((tree) => this.#shelf(tree, fits)));
  }

  anywhereIn(trees: readonly Tree[]): Shelf[] {
    return trees.map((tree) => this.#shelf(tree, () => true));
  }

  async findFiles(wanted: readonly string[], shelves: readonly Shelf[]) {
    for (const shelf of shelves) {
      if (wanted.every((digest) => this.files.has(digest))) return;
      const { tree, paths } = await shelf();
      const { files, problems } = await hashTreeFiles(tree, paths, this.#context);
      this.addFiles(files);
      this.#note(problems);
    }
  }

  async findManifests(wanted: readonly string[], shelves: readonly Shelf[]) {
    for (const shelf of shelves) {
      if (wanted.every((digest) => this.manifests.has(digest))) return;
      const { tree, paths } = await shelf();
      const { documents, problems } = await loadDocuments(tree, paths, this.#context);
      this.addManifests(documents);
      this.#note(problems);
    }
  }

  /** The shelves narrowed to what can be JSON. It hashes them, so use it where that is done or due anyway. */
  jsonOn(shelves: readonly Shelf[]): Shelf[] {
    return shelves.map((shelf) => async () => {
      const { tree, paths } = await shelf();
      const hashes = await tree.hashFiles(paths, this.#context);
      const opensJson = (path: string) => {
        const fileHash = hashes.get(path);
        return fileHash !== undefined && 'digest' in fileHash && mayOpenJson(fileHash.firstByte);
      };
      return { tree, paths: paths.filter(opensJson) };
    });
  }

  #note(problems: readonly Check[]) {
    for (const problem of problems) this.problems.set(problem.file, problem);
  }

  #shelf(tree: Tree, fits: (name: string) => boolean): Shelf {
    return async () => {
      const paths = await remember(this.#listings, tree, () => this.#listAll(tree));
      return { tree, paths: paths.filter((path) => fits(fileName(path))) };
    };
  }

  async #listAll(tree: Tree): Promise<string[]> {
    const { found, unreadable } = await walk(
      { tree, top: '' },
      { enters: (folder) => !isVendored(folder), covers: () => true },
      this.#context,
    );
    this.#note(Array.from(unreadable, ([path, failure]) => unreadableCheck(labelOf(tree, path), failure)));
    return [...found].filter(([, kind]) => kind === 'file').map(([path]) => path);
  }
}
