// Records what an implementer does to the things that it is judged by: the intent, the target, the settings, the tests
// and the validators' scripts.
import { storePath } from '../../lib/contracts/store-layout.ts';
import type { Difference } from '../../lib/policy/change.ts';
import type { Snapshot } from '../change/snapshot.ts';
import { sha256 } from '../disk/hasher.ts';
import { findCommit } from '../git/revisions.ts';
import { changedTests } from '../journal/given-tests.ts';
import { Journal } from '../journal/journal.ts';
import { judgeEditsIn } from '../journal/judge-edits.ts';
import { settingsNow } from '../journal/users-settings.ts';
import { readAgain } from '../project/intent-file.ts';
import type { OpenChange } from './open-change.ts';

/** A text that the intent's file is given while an implementer runs gets no allowance of its own. */
async function shareAllowance({ project, store, journal }: OpenChange, text: Uint8Array) {
  const digest = sha256(text);
  if (digest === journal.intentDigest) return;
  await store.put({ path: storePath('intent', digest), content: text });
  const edit = new Journal(project, store.root, digest);
  await edit.add(store, { type: 'shares', intent: journal.intentDigest, isThisTheEdit: true });
  await journal.add(store, { type: 'shares', intent: digest, isThisTheEdit: false });
}

/** `givenTests` are the user's own edits to the tests. `judgeFiles` are the validators' files that no commit holds. */
export function watchImplementer(change: OpenChange, givenTests: Difference[], judgeFiles: readonly string[]) {
  const { project, journal, intentFile, target, unfinished, earlierRun } = change;
  const user = { target, base: change.start.baseId, settings: change.settingsFile, tests: givenTests };
  const run = { intent: journal.intentDigest, intentFile, user };
  const judgeEdits = judgeEditsIn(change);
  // A run that was killed left its edits unrecorded.
  let hasUnrecordedEdits = Boolean(earlierRun?.isSameWork && !earlierRun.left);

  return {
    async launch<Result>(launch: () => Promise<Result>) {
      const before = readAgain(intentFile);
      unfinished.replace(journal, intentFile, run);
      hasUnrecordedEdits = true;
      judgeEdits.watch(judgeFiles);
      try {
        return await launch();
      } finally {
        judgeEdits.settle();
        const now = readAgain(intentFile);
        if (now && before && Buffer.compare(now, before) !== 0) await shareAllowance(change, now);
      }
    },

    /** Does nothing unless an implementer has run since the last call. */
    async recordEdits(snapshot: Snapshot) {
      if (!hasUnrecordedEdits) return;
      const commit = project.repository && target && (await findCommit(project.repository, target.name));
      const left = {
        target: target && commit ? { name: target.name, commit } : undefined,
        settings: settingsNow(project),
        tests: changedTests(snapshot, change.settings),
      };
      unfinished.replace(journal, intentFile, { ...run, left });
      hasUnrecordedEdits = false;
    },
  };
}
