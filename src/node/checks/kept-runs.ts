// A run that passed is kept in the store under its files. So a base runs only once, and a merged head is the next base.
import { rmSync } from 'node:fs';
import * as z from 'zod';
import { hasPassed } from '../../lib/contracts/receipt-ending.ts';
import type { CheckSetting } from '../../lib/contracts/settings-schema.ts';
import { BUNDLE_FOLDER, INTENT_FOLDER, isBundlePath, isUsualIntentPath } from '../../lib/contracts/store-layout.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import type { CheckRun } from '../../lib/loop/callbacks.ts';
import { checkRunSchema } from '../../lib/loop/test-results.ts';
import { isAtOrUnder, joinPath } from '../../lib/paths.ts';
import { sha256 } from '../disk/hasher.ts';
import type { GitTree } from '../git/tree.ts';
import { writeRecord } from '../store/publish.ts';
import type { Store } from '../store/store.ts';

/** These differ from one terminal to the next, and no test's result turns on them. */
const PASSING_VARIABLES =
  /^(?:_|PWD|OLDPWD|SHLVL|TERM\w*|COLUMNS|LINES|WINDOWID|SSH_\w+|TMUX\w*|\w+_SESSION_ID|\w+_PID)$/;

const isPaperwork = (path: string) => isBundlePath(path) || isUsualIntentPath(path);

/** Names a commit's files, less the evidence and the intents, which a merge adds and no test reads. */
async function filesKey(tree: GitTree, folder = ''): Promise<unknown[]> {
  const key: unknown[] = (await tree.entriesIn(folder)).filter(([path]) => !isPaperwork(path));
  for (const { name, kind } of await tree.asFolder('').list(folder)) {
    const path = joinPath(folder, name);
    if (kind !== 'folder') continue;
    if (path === BUNDLE_FOLDER || isAtOrUnder(path, new Set([INTENT_FOLDER])))
      key.push(...(await filesKey(tree, path)));
    else key.push([path, await tree.treeId(path)]);
  }
  return key;
}

/** Where the runs of these checks on these files are kept, in this environment. */
export async function keptRunsPath(
  tree: GitTree,
  checks: readonly CheckSetting[],
  setup: unknown,
  env: NodeJS.ProcessEnv,
) {
  const variables = Object.entries(env)
    .filter(([name]) => !PASSING_VARIABLES.test(name))
    .sort();
  return `bases/${sha256(JSON.stringify([await filesKey(tree), checks, setup, variables]))}.json`;
}

const keptSchema = z.array(checkRunSchema);

export function readKeptRuns(store: Store, path: string): CheckRun[] | undefined {
  const bytes = store.read(path);
  return bytes && keptSchema.safeParse(parseJson(bytes).value).data;
}

/** A test that failed or was skipped may run next time, as when a database is up, so such a run says too little to keep. */
export function keepRuns(store: Store, path: string, runs: readonly CheckRun[]) {
  const isWhole = (run: CheckRun) =>
    hasPassed(run) && !run.altered && !run.reportFault && !run.counts?.failed && !run.counts?.skipped;
  if (runs.every(isWhole)) writeRecord(store.locate(path), runs);
  else rmSync(store.locate(path), { force: true });
}
