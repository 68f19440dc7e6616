// What the `memory` commands do when they run.
import { join } from 'node:path';
import { hasCode, invalidRequest } from '../../lib/errors.ts';
import { OKF_VERSION, PROFILE } from '../../lib/runtime/memory/profile.ts';
import { FEWEST_INTENTS } from '../../lib/runtime/memory/recurring.ts';
import { count, errorMessage, shortDigest } from '../../lib/wording.ts';
import { resolveTarget } from '../../node/git/revisions.ts';
import { checkPageFile } from '../../node/memory/folder.ts';
import { mineEvidence, type MinedBranch } from '../../node/memory/mine.ts';
import { recallFor, WITHHELD, type Recall } from '../../node/memory/recall.ts';
import { retirePage } from '../../node/memory/write.ts';
import { isFile } from '../../node/paths.ts';
import { withProject, type Project } from '../../node/project/project.ts';
import { storeFolder } from '../../node/project/context.ts';
import { readArgument } from '../arguments.ts';
import type { CheckFlags, CurateFlags, MineFlags, RecallFlags, RetireFlags } from '../commands/memory.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { pathInSettings } from '../nearby-settings.ts';
import { Page } from '../terminal/page.ts';
import { progress } from '../terminal/progress.ts';
import { printJson, printLine, warn } from '../terminal/streams.ts';

/** The commit of the Open Knowledge Format that the profile is pinned to. */
const SPEC_COMMIT = 'ad30107c31c06aec8a7d5636e0d1058118604e6f';
const ASSURANCE = 'Only the structure was checked: not whether a page is true, reviewed, fit to share or of use.';

export function check(paths: string[], { json }: CheckFlags) {
  const results = paths.map((path) => {
    const { issues, digest } = checkPageFile(path);
    return {
      path,
      profile: PROFILE,
      okf_version: OKF_VERSION,
      spec_commit: SPEC_COMMIT,
      content_sha256: digest,
      structurally_valid: issues.length === 0,
      issues,
      assurance: ASSURANCE,
    };
  });
  if (results.some(({ issues }) => issues.length > 0)) process.exitCode = 1;
  if (json) {
    printJson(results.length === 1 ? results[0] : results);
    return;
  }
  const lines = results.flatMap(({ path, issues }) =>
    issues.length > 0
      ? issues.map(({ line, column, field, message }) => `${path}:${line}:${column}: [${field}] ${message}`)
      : `${path}: fits the profile`,
  );
  [...lines, ASSURANCE].forEach(printLine);
}

const RECALL_OUTCOMES = {
  match: [0, 'Reviewed for support and disclosure. No lesson here is a proven benefit.'],
  no_match: [0, 'No match: no reviewed page applies.'],
  no_location: [2, 'No location: name a folder that exists with --memory, or as "memory" in ao-evidence.json.'],
  denied: [3, 'Access denied: the memory folder, or a part of it, may not be read. A page there might apply.'],
} as const;

async function textToRecall(words: string[], intent?: string): Promise<string> {
  const [first = ''] = words;
  const file =
    intent ??
    (words.length === 1 && (first === '-' || (/\.(md|intent|txt)$/i.test(first) && isFile(first)))
      ? words.pop()
      : undefined);
  const text = [...words, file === undefined ? '' : (await readArgument('the intent', file)).toString()].join(' ');
  if (text.includes('\0')) throw invalidRequest('The intent is not UTF-8 text.', 'Save it as UTF-8.');
  if (text.trim()) return text;
  throw invalidRequest('There is no text to recall for.', 'Give a few words, or `--intent FILE`.');
}

function printRecall(folder: string, { outcome, pages, withheld }: Recall) {
  const page = new Page();
  for (const each of pages) {
    page.heading(each.title);
    const fields = {
      page: join(folder, each.path) + (each.stale ? ' (past its stale_after date)' : ''),
      applies: each.applicability,
      claim: each.claim,
      action: each.action,
      support: each.support.join('\n'),
      limits: each.limitations,
      review: `PASS ${shortDigest(each.review.verdict_digest)} in ${each.review.bundle}`,
    };
    for (const [label, text] of Object.entries(fields)) {
      text
        .split('\n')
        .filter(Boolean)
        .forEach((line, index) => page.field(index ? '' : label, line));
    }
  }
  page.heading(RECALL_OUTCOMES[outcome][1]);
  for (const { path, reason } of withheld) page.line('  ', `Not offered: ${path}. ${WITHHELD[reason]}`);
  page.print();
}

export async function recall(words: string[], flags: RecallFlags) {
  const text = await textToRecall(words, flags.intent);
  const folder = flags.memory ?? (await pathInSettings('memory'));
  const result = await recallFor(folder, text, { limit: flags.limit });
  result.warnings.forEach(warn);
  if (flags.json) printJson(result);
  else printRecall(folder ?? '', result);
  process.exitCode = RECALL_OUTCOMES[result.outcome][0];
}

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

export async function mine({ base, evidenceRoot, limit, json }: MineFlags) {
  const mining = await withProject({ base }, async (project) =>
    mineEvidence(storeFolder(project, evidenceRoot), await branchOf(project, base), limit),
  );
  mining.warnings.forEach(warn);
  if (json) {
    printJson(mining);
    return;
  }
  const page = new Page();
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
  page.print();
}

const CURATE_OUTCOMES = {
  applied: [0, 'Applied.'],
  no_change: [0, 'No change.'],
  not_drafted: [4, 'Not applied: there is no draft.'],
  invalid_draft: [4, 'Not applied: the draft is not valid.'],
  not_passed: [4, 'Not applied: the draft did not pass.'],
} as const;

export async function curate(words: string[], { json, ...flags }: CurateFlags) {
  // Only this command needs the agents and the loop.
  const { curatePage } = await import('../../node/memory/curate.ts');
  const result = await curatePage({
    ...flags,
    topic: words.join(' ').trim(),
    memory: flags.memory ?? (await pathInSettings('memory')),
    observer: progress({ rounds: false }),
    signal: abortOnInterrupt(),
  });
  const { outcome, detail, verdict, bundle, draft } = result;
  process.exitCode = CURATE_OUTCOMES[outcome][0];
  if (json) {
    printJson(result);
    return;
  }
  const page = new Page();
  page.heading(CURATE_OUTCOMES[outcome][1]);
  for (const line of detail.split('\n')) page.line('', line);
  for (const { id, result, reason } of verdict?.criteria ?? []) {
    if (result !== 'PASS') page.line('  - ', `${id} is ${result}. ${reason ?? ''}`);
  }
  for (const { summary } of verdict?.findings ?? []) page.line('  - ', summary);
  const fields = {
    page: result.page,
    review: bundle,
    draft: bundle ? undefined : draft,
    verdict: verdict?.artifact_digest,
  };
  for (const [label, text] of Object.entries(fields)) page.field(label, text);
  if (draft && !bundle)
    page.line('', 'To go on by hand, edit a copy of the draft and run `ao-evidence memory curate --draft FILE`.');
  page.print();
}

export async function retire(name: string, { reason, memory, json }: RetireFlags) {
  const result = await retirePage(memory ?? (await pathInSettings('memory')), name, reason);
  if (json) printJson(result);
  else printLine(`${result.page} ${result.changed ? 'is retired' : 'was retired already, and is left as it is'}.`);
}
