// Which of a snapshot's differences are the change.
import { remember } from '../../lib/collections.ts';
import { type Settings } from '../../lib/contracts/settings.ts';
import { outlineChange, separateBundles } from '../../lib/policy/change.ts';
import type { Snapshot } from './snapshot.ts';

/** The files that the command itself reads or writes in the project, by their paths from its top. */
export interface OwnPaths {
  intent?: string;
  /** Recording a verdict in the ledger must not alter what is judged. */
  ledger?: string;
  /** The last bundle that was written there is no part of the change. */
  out?: string;
}

const separated = new WeakMap<Snapshot, ReturnType<typeof separateBundles>>();

/** The bundles that the snapshot adds, and its other differences. */
export const bundlesApart = (snapshot: Snapshot) =>
  remember(separated, snapshot, () => separateBundles(snapshot.differences, snapshot.read));

export async function outlineOf(snapshot: Snapshot, settings: Settings, { intent, ledger, out }: OwnPaths) {
  const { rest } = await bundlesApart(snapshot);
  const isLedger = (path: string) => path === ledger || (ledger && path.startsWith(`${ledger}.writing/`));
  const candidates = rest.filter(({ path, before }) => !isLedger(path) && (path !== out || before));
  return outlineChange(candidates, settings, intent);
}
