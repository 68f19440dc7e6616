// Which of a snapshot's differences are the change.
import { remember } from '../../lib/collections.ts';
import { type Settings } from '../../lib/contracts/settings.ts';
import { outlineChange, separateBundles } from '../../lib/policy/change.ts';
import type { Snapshot } from './snapshot.ts';

/** The files that the command itself reads or writes in the project, by their paths from its top. */
interface OwnPaths {
  intent?: string;
  /** Recording a verdict in the ledger must not alter what is judged. */
  ledger?: string;
  /** The last bundle that was written there is no part of the change. */
  out?: string;
  results?: string;
}

const separated = new WeakMap<Snapshot, ReturnType<typeof separateBundles>>();

/** The bundles that the snapshot adds, and its other differences. */
export const bundlesApart = (snapshot: Snapshot) =>
  remember(separated, snapshot, () => separateBundles(snapshot.differences, snapshot.read));

/** The differences, less the bundles and the files that the command itself was told to write or read. */
export async function withoutEvidence(snapshot: Snapshot, { out, results }: OwnPaths) {
  return (await bundlesApart(snapshot)).rest.filter(({ path, before }) => (path !== out && path !== results) || before);
}

export async function outlineOf(snapshot: Snapshot, settings: Settings, own: OwnPaths) {
  const isLedger = (path: string) => own.ledger && (path === own.ledger || path.startsWith(`${own.ledger}.writing/`));
  return outlineChange(
    (await withoutEvidence(snapshot, own)).filter(({ path }) => !isLedger(path)),
    settings,
    own.intent,
  );
}
