// Runs checks in the clean checkout: on the head, on the base, and on each with the other's tests.
import { uniqueBy } from '../../lib/collections.ts';
import type { SetupEntry } from '../../lib/contracts/settings-schema.ts';
import type { CheckSetting } from '../../lib/contracts/settings.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { mayRunTests } from '../../lib/experiment/test-files.ts';
import type { CheckRun, CleanCheckout, Trial, TrialResult } from '../../lib/loop/callbacks.ts';
import { foldersAbove, isAtOrUnder } from '../../lib/paths.ts';
import { isSameEntry, type Difference } from '../../lib/policy/change.ts';
import type { Snapshot } from '../change/snapshot.ts';
import type { FileChange } from '../change/subject.ts';
import { GitTree } from '../git/tree.ts';
import type { CommandContext } from '../project/context.ts';
import { BaseRuns, type Base } from './base-runs.ts';
import { oldSettingsOf } from './old-settings.ts';
import { runInCheckout } from './run-in-checkout.ts';

type Git = NonNullable<Snapshot['git']>;

export interface CheckoutOptions {
  setup: SetupEntry[];
  /** Test files that count as old ones though the base does not have them so. */
  givenTests: (subject: FileChange) => Promise<Difference[]>;
  /** The round of a run, for the progress. */
  round: () => number;
}

/** How a trial's files differ from the base. */
function differencesFor(
  trial: Trial,
  head: readonly Difference[],
  given: readonly Difference[],
): readonly Difference[] {
  if (!('paths' in trial)) return trial.purpose === 'head' ? head : given;
  const paths = new Set(trial.paths);
  const isChosen = ({ path }: Difference) => paths.has(path);
  if (trial.purpose === 'old-code') return head.filter(isChosen);
  const without = new Set(trial.without);
  // A link or a file may have taken the place of a test's folder, or a folder that of a test.
  const folders = foldersAbove(paths);
  const kept = head.filter(({ path, after }) => !isAtOrUnder(path, paths) && !(after && folders.has(path)));
  const remaining = kept.map(({ path, before, after }) => ({
    path,
    before,
    after: without.has(path) ? undefined : after,
  }));
  return [...remaining, ...given.filter(isChosen)].filter(({ before, after }) => !isSameEntry(before, after));
}

/** A commit of the base with these differences. Its fixed date gives the same files the same commit. */
export async function commitOf(
  { base, scratch }: Git,
  differences: readonly Difference[],
  parent: string,
): Promise<string> {
  const tree = await scratch.writeTree(base, differences);
  if (tree === (await new GitTree(scratch.objects, parent).treeId())) return parent;
  const time = /^committer .* (\d+ [+-]\d+)$/m.exec(Buffer.from(await scratch.objects.read(parent)).toString())?.[1];
  const person = `ao-evidence <ao-evidence@localhost> ${time ?? '0 +0000'}`;
  const text = `tree ${tree}\nparent ${parent}\nauthor ${person}\ncommitter ${person}\n\nThe files under test\n`;
  return scratch.write(base, (writeObject) => writeObject('commit', utf8(text)));
}

class Checkout implements CleanCheckout<FileChange> {
  readonly #context: CommandContext;
  readonly #options: CheckoutOptions;
  readonly #baseRuns: BaseRuns;
  readonly #failedBases = new Map<string, TrialResult>();

  constructor(context: CommandContext, options: CheckoutOptions) {
    this.#context = context;
    this.#options = options;
    this.#baseRuns = new BaseRuns(context.store, options.setup);
  }

  async compare(subject: FileChange) {
    const { snapshot, changedPaths } = subject;
    const given = await this.#options.givenTests(subject);
    const changed = new Set(changedPaths);
    for (const { path, after } of given) {
      if (isSameEntry(after, await snapshot.entry(path))) changed.delete(path);
      else changed.add(path);
    }
    const before = [...(await snapshot.basePaths()), ...given.map(({ path }) => path)];
    return { before, changed: [...changed], settings: (await oldSettingsOf(snapshot)).map(({ path }) => path) };
  }

  async run(subject: FileChange, trial: Trial, checks: readonly CheckSetting[]): Promise<TrialResult> {
    const { snapshot } = subject;
    const git = snapshot.git as Git;
    const given = await this.#options.givenTests(subject);
    const settings = trial.purpose === 'old-tests' ? await oldSettingsOf(snapshot) : [];
    const earlier = uniqueBy([...given, ...settings], ({ path }) => path);
    const differences = differencesFor(trial, snapshot.differences, earlier);
    const isOfHead = trial.purpose === 'head' || trial.purpose === 'old-tests';
    const commit = await commitOf(git, differences, isOfHead ? git.head : git.base);
    const { purpose, builds = [] } = trial;
    const { setup, round } = this.#options;
    const runOn = async (some: readonly CheckSetting[]): Promise<TrialResult> => {
      const result = await runInCheckout(this.#context, subject, { commit, purpose, setup, round: round() }, [
        ...builds,
        ...some,
      ]);
      return result.kind === 'ran' ? { ...result, runs: result.runs.slice(builds.length) } : result;
    };
    return trial.purpose === 'base' ? this.#runOnce({ commit, builds: trial.builds }, checks, runOn) : runOn(checks);
  }

  async #runOnce(base: Base, checks: readonly CheckSetting[], run: (checks: CheckSetting[]) => Promise<TrialResult>) {
    const unknown = checks.filter((check) => !this.#baseRuns.find(base, check));
    if (unknown.length > 0) {
      const result = this.#failedBases.get(base.commit) ?? (await run(unknown));
      if (result.kind === 'setup-failed') {
        this.#failedBases.set(base.commit, result);
        return result;
      }
      for (const [at, check] of unknown.entries())
        await this.#baseRuns.keep(base, check, result.runs[at] as CheckRun, mayRunTests(check));
    }
    return { kind: 'ran', runs: checks.flatMap((check) => this.#baseRuns.find(base, check) ?? []) } as const;
  }
}

export const cleanCheckout = (context: CommandContext, options: CheckoutOptions): CleanCheckout<FileChange> =>
  new Checkout(context, options);
