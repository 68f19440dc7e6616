// The runs in a working tree that have launched an implementer and have no PASS yet. Each records what the user had
// set and what the implementer left, so that a later command never takes an implementer's edits for the user's.
import { join } from 'node:path';
import * as z from 'zod';
import { digest } from '../../lib/contracts/fields.ts';
import type { ReadingContext } from '../project/context.ts';
import { writeRecord } from '../store/publish.ts';
import { StoreReader } from '../store/reader.ts';
import { listIn, type Journal } from './journal.ts';

const pathEntry = z.object({ mode: z.enum(['file', 'executable', 'symlink', 'submodule']), id: z.string() });

/** What a change is judged by, and an implementer can edit. */
const stateSchema = z.object({
  target: z.object({ name: z.string(), commit: z.string() }).optional(),
  /** The base commit, or the digest of a plain folder's manifest. */
  base: z.string().optional(),
  /** The working copy's settings file, in Base64. */
  settings: z.string().optional(),
  /** The test files that differ from the base. */
  tests: z.array(z.object({ path: z.string(), before: pathEntry.optional(), after: pathEntry.optional() })),
});

const runSchema = z.object({
  intent: digest,
  intentFile: z.string().optional(),
  user: stateSchema,
  /** Missing while an implementer is at work, and so after a kill. */
  left: stateSchema.optional(),
});

type UnfinishedRun = z.infer<typeof runSchema>;

export interface EarlierRun extends UnfinishedRun {
  isSameIntent: boolean;
  /** The same intent, or another text in the same file. */
  isSameWork: boolean;
}

/**
 * Whether a part of the state is as an implementer changed it. `partOf` gives that part, and `now` is its present value.
 * With `orEditedSince`, it is enough that an implementer changed it.
 */
export function isImplementersEdit(
  { user, left, isSameWork }: EarlierRun,
  partOf: (state: UnfinishedRun['user']) => string | undefined,
  now: string | undefined,
  orEditedSince = false,
): boolean {
  if (now === partOf(user)) return false;
  if (!left) return isSameWork;
  return partOf(left) !== partOf(user) && (now === partOf(left) || orEditedSince);
}

/** Only the command that holds the working tree's lock may change them. */
export function unfinishedRuns({ project, storeFolder }: ReadingContext) {
  const path = `unfinished/${project.treeId}.json`;
  const file = join(storeFolder, path);
  /** The latest last. */
  let runs = listIn(new StoreReader(storeFolder).read(path), runSchema, file);

  function runsOf(journal: Journal, intentFile?: string) {
    const texts = journal.withSharers().map(({ intentDigest }) => intentDigest);
    return {
      ofIntent: runs.filter(({ intent }) => texts.includes(intent)),
      ofFile: runs.filter((run) => intentFile !== undefined && run.intentFile === intentFile),
    };
  }

  return {
    /** The run that work on this intent goes on from, or else the latest, whose edits may still be in the files. */
    earlierThan(journal: Journal, intentFile?: string): EarlierRun | undefined {
      const latest = runs.at(-1);
      if (!latest) return undefined;
      const { ofIntent, ofFile } = runsOf(journal, intentFile);
      const ofWork = ofIntent.at(-1) ?? ofFile.at(-1);
      return { ...(ofWork ?? latest), isSameIntent: ofIntent.length > 0, isSameWork: ofWork !== undefined };
    },

    /** Forgets the runs of this work, and records `next` in their place. */
    replace(journal: Journal, intentFile: string | undefined, next?: UnfinishedRun) {
      const { ofIntent, ofFile } = runsOf(journal, intentFile);
      const others = runs.filter((run) => !ofIntent.includes(run) && !ofFile.includes(run));
      if (!next && others.length === runs.length) return;
      runs = next ? [...others, next] : others;
      writeRecord(file, runs);
    },
  };
}
