// What is outside a PASS, and would surprise the user at the gate.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { exemptMatcher } from '../../lib/contracts/settings.ts';
import { COMMAND_COPY_FILE, storePath } from '../../lib/contracts/store-layout.ts';
import { holdsIntent } from '../../lib/encoding/byte-changes.ts';
import type { FileChange } from '../change/subject.ts';
import { linesOf, tryGit } from '../git/command.ts';
import type { CommandContext } from '../project/context.ts';
import type { OpenChange } from './open-change.ts';

/** A commit would hold only the submodule's own last commit, and so does the clean checkout. */
async function warnOfSubmodules({ project: { repository, top }, warn }: CommandContext) {
  if (!repository || !existsSync(join(top, '.gitmodules'))) return;
  const script = 'test -z "$(git status --porcelain)" || echo "$displaypath"';
  const { stdout } = await tryGit(repository, ['submodule', '--quiet', 'foreach', script]);
  for (const path of linesOf(stdout)) {
    warn(`The submodule ${path} has edits that are not committed, which the verdict does not cover.`);
  }
}

/** The intent's file and the ledger are left out of the change here, and by the gate only on conditions. */
export async function warnOfGate(change: OpenChange, subject: FileChange) {
  const { project, store, intent, settings, warn } = change;
  if (!project.repository) return;
  await warnOfSubmodules(change);
  const { path, after } = subject.outline.intentFile ?? {};
  if (path && after && !holdsIntent(await subject.snapshot.read(after, path), intent.bytes)) {
    const stored = store.locate(storePath('intent', intent.digest));
    warn(
      `${path} does not hold the intent that was judged, so the gate would refuse it. Leave it out of the commit, or replace it with ${stored}.`,
    );
  }
  const ledgerPath = change.ownPaths.ledger;
  const isChanged = subject.snapshot.differences.some((difference) => difference.path === ledgerPath);
  if (ledgerPath && isChanged && !exemptMatcher(settings)(ledgerPath)) {
    warn(`No verdict covers the ledger ${ledgerPath}, so the gate would refuse it. Add it to "exempt", or ignore it.`);
  }
}

/** The first version whose gate reads the evidence that this one writes. */
const OLDEST_GATE = '0.4.0';

export async function warnOfOldCopy({ target, targetTree, warn }: OpenChange) {
  const copy = await targetTree?.readFile(COMMAND_COPY_FILE);
  const version = copy && /^\/\/ ao-evidence ([\d.]+)/.exec(new TextDecoder().decode(copy.subarray(0, 100)))?.[1];
  if (!version || version.localeCompare(OLDEST_GATE, 'en', { numeric: true }) >= 0) return;
  warn(
    `The gate on ${target?.name} is too old to read this verdict, and will refuse it. Renew it first, in a change of its own: \`ao-evidence init --update\`.`,
  );
}
