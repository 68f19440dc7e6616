// What the page sends to its worker. What comes back has the types that the methods of the worker's `Session` return.
import type { ScenarioInput } from '../lib/inputs/scenario.ts';
import type { Progress } from '../lib/run-context.ts';
import type { MissingMetadata, Child } from '../lib/sources/input.ts';

type ItemContent =
  | { type: 'file'; blob: Blob }
  /** It stays on the main thread, where reading is fastest. */
  | { type: 'folder'; blind: MissingMetadata[] }
  /** From an example, a vector or a link. */
  | { type: 'written'; input: ScenarioInput };

export interface Item {
  id: number;
  name: string;
  source: ItemContent;
}

/** An OpenSSH allowed-signers file. */
export interface SignersFile {
  name: string;
  text: string;
}

/** What a result depends on, besides the items. */
export interface Choices {
  subjectId?: number;
  intentId?: number;
  expect?: string;
  changedText: string;
  signers?: SignersFile;
}

export interface VerifyJob extends Choices {
  run: number;
  itemIds: number[];
  /** The site's own address, for the links in a review. */
  site: string;
}

/** What the worker may ask of the page. */
export interface Host {
  list(itemId: number, folder: string): Promise<Child[]>;
  /** A small file comes as its bytes, a large one as a `File` for the worker to stream. */
  open(itemId: number, path: string): Promise<ArrayBuffer | File>;
  progress(run: number, progress: Progress): void;
}
