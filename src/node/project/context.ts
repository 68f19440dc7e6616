import type { Observer, Warn } from '../observer.ts';
import type { Store } from '../store/store.ts';
import type { Project } from './project.ts';

/** What a command has that only reads the project and its store. */
export interface ReadingContext {
  project: Project;
  storeFolder: string;
  /** A private folder, which is removed when the command ends. */
  scratch: string;
  /** What to close when the command ends. */
  toClose: { close(): Promise<void> }[];
  warn: Warn;
}

/** What a command has that launches programs and writes to the store. It holds the working tree's lock. */
export interface CommandContext extends ReadingContext {
  /** The key that signs the verdict. */
  sign?: string;
  store: Store;
  /** What launched programs get. */
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  observer?: Observer;
}
