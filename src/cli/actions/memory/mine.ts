import { hasCode } from '../../../lib/errors.ts';
import { FEWEST_INTENTS } from '../../../lib/runtime/memory/recurring.ts';
import { count, errorMessage } from '../../../lib/wording.ts';
import { resolveTarget } from '../../../node/git/revisions.ts';
import { mineEvidence, type MinedBranch } from '../../../node/memory/mine.ts';
import { withProject, type Project } from '../../../node/project/project.ts';
import { storeFolder } from '../../../node/project/store.ts';
import type { MineFlags } from '../../commands/memory.ts';
import { Page } from '../../terminal/page.ts';
import { printJson, styleOf, toStdout, warn } from '../../terminal/streams.ts';

const KINDS = { finding_class: 'Finding class', failing_check: 'Failing check' };

/** A repository with no target yet still has a store to mine. */
async function branchOf({ repository }: Project, base?: string): Promise<MinedBranch | undefined> {
  try {
    return repository && { repository, commit: (await resolveTarget(repository, base)).commit };
  } catch (error) {
    if (base !== undefined || !hasCode(error, 'git.target')) throw error;
    warn(`No branch’s bundles were read. ${errorMessage(error)}`);
    return undefined;
  }
}

export async function run({ base, evidenceRoot, limit, json }: MineFlags) {
  const mining = await withProject({ base }, async (project) =>
    mineEvidence(storeFolder(project, evidenceRoot), await branchOf(project, base), limit),
  );
  mining.warnings.forEach(warn);
  if (json) {
    printJson(mining);
    return;
  }
  const page = new Page(styleOf(process.stdout));
  for (const { kind, name, intents } of mining.recurring) {
    page.heading(`${KINDS[kind]}, in ${intents.length} intents: ${name}`);
    for (const { title, acceptance_digest, details, verdicts } of intents) {
      page.line('  ', title || acceptance_digest);
      for (const detail of details) page.line('    ', detail);
      for (const digest of verdicts) page.line('    verdict ', digest, page.colors.dim, page.colors.dim);
    }
  }
  const next =
    mining.recurring.length > 0
      ? '`ao-evidence memory curate` drafts a page from the verdicts in your store.'
      : `Nothing recurs in ${FEWEST_INTENTS} or more.`;
  page.heading(`Read ${count(mining.verdicts_read, 'verdict')} on ${count(mining.intents_read, 'intent')}. ${next}`);
  if (mining.verdicts_left_out > 0)
    page.line('', `--limit left out ${count(mining.verdicts_left_out, 'older verdict')}.`);
  toStdout(page.toString());
}
