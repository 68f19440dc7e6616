// Ends `validate` and `run`: the verdict is signed and verified as a reviewer would, and a PASS is bundled.
import { join } from 'node:path';
import { isDoubt, isPass } from '../../lib/contracts/standing.ts';
import { isBundlePath } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { packBundle } from '../../lib/create/bundle.ts';
import { EvidenceError, ownError } from '../../lib/errors.ts';
import type { LoopOutcome } from '../../lib/loop/outcome.ts';
import { pathsOf } from '../../lib/paths.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { problemsAmong } from '../../lib/rules/check.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import { verify } from '../../lib/verify.ts';
import type { FileChange } from '../change/subject.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { shellLine } from '../process/shell-line.ts';
import { addFlagsFor } from '../project/add-flags.ts';
import type { CommandContext } from '../project/context.ts';
import { pathInProject } from '../project/project.ts';
import { signStored } from '../signing/sign.ts';
import { collectEvidence } from '../store/collect.ts';
import { bundleAt, bundleFileFor, keepSignatures, removeBundle, writeBundleFile } from './bundles.ts';
import { ownBundles } from './earlier-verdicts.ts';
import { warnOfGate } from './gate-warnings.ts';
import { signersOf } from './listed-key.ts';
import type { OpenChange } from './open-change.ts';
import type { WorkflowRequest, WorkflowResult } from './request.ts';
import { withdrawPasses } from './withdraw.ts';

async function verifyStored(change: OpenChange, verdict: Verdict, subject: FileChange) {
  const { store, settings, warn } = change;
  const expect = verdict.artifact_digest;
  const { files, warnings } = await collectEvidence({ store, verdict: expect });
  warnings.forEach(warn);
  const { content } = await packBundle(files);
  const changed = pathsOf(subject.manifest.entries);
  const inputs = [memoryFile(`${expect.slice(0, 12)}.tar.gz`, content)];
  const verifyWith = (signers?: string) =>
    verify({ inputs, subject: subject.snapshot.folder, expect, changed, signers }, { hasher: nodeHasher });

  const signers = await signersOf(change);
  const isSigned = files.some(({ path }) => path.includes(expect) && path.endsWith('.sig'));
  const listed = isSigned && signers !== undefined ? await verifyWith(signers).catch(() => undefined) : undefined;
  if (listed?.outcome === 'consistent') return { verification: listed, content };
  const verification = await verifyWith();
  if (isPass(verdict) && verification.outcome !== 'consistent') {
    throw new EvidenceError('store.incomplete', 'The stored PASS does not verify, so no bundle was written.', {
      hint: 'Stop whatever writes to the project or the store, and run `ao-evidence validate` again.',
      checks: problemsAmong(verification.checks),
    });
  }
  if (isPass(verdict) && settings.signers && settings.judge === 'author') {
    warn(
      `The gate needs a signature by a key in ${settings.signers}. Add one with \`ao-evidence sign BUNDLE --key FILE\`.`,
    );
  }
  return { verification, content };
}

/** Resolves to the error if the key did not sign, so that a validator's work is not lost for it. */
async function trySigning({ project, store, sign }: CommandContext, verdict: Verdict, signal?: AbortSignal) {
  try {
    if (sign !== undefined) await signStored(store, verdict, sign, { cwd: project.cwd, signal });
    return undefined;
  } catch (error) {
    return { error };
  }
}

/** The verdict stands without its page, so a page that cannot be written is only worth a warning. */
async function tryKeepingPage(
  { project, store, settings, warn }: OpenChange,
  verdict: Verdict,
  verification: Verification,
) {
  const { keepPage } = await import('../review/page.ts');
  const keeping = { store, repository: project.repository, digest: verdict.artifact_digest, site: settings.site };
  return keepPage(verification, keeping).catch((error: unknown) => {
    warn(`The review’s page was not kept. ${ownError(error).message}`);
    return undefined;
  });
}

/** A PASS in `file` takes the place of the other bundles that this branch added from the same intent file. */
async function removeReplaced(change: OpenChange, subject: FileChange, file: string) {
  const { project } = change;
  if (!isBundlePath(pathInProject(project, file) ?? '')) return;
  for (const { path } of await ownBundles(change, subject.snapshot)) {
    const old = join(project.top, path);
    if (old !== file) removeBundle(change, old, 'This PASS takes the place of an earlier one');
  }
}

type Conclusion = Omit<WorkflowResult, 'warnings'>;

/** The result of a command that stops with no verdict on the files. */
export function resultOf({ project, store, settings }: OpenChange, outcome: LoopOutcome<FileChange>): Conclusion {
  const { judged, subject, report, ...rest } = outcome;
  const locate = (path: string | null) => path && store.locate(path);
  const located = { ...report, intent_ref: locate(report.intent_ref), verdict_ref: locate(report.verdict_ref) };
  return { ...rest, report: located, top: project.top, site: settings.site };
}

export async function conclude(
  change: OpenChange,
  outcome: LoopOutcome<FileChange>,
  request: WorkflowRequest,
): Promise<Conclusion> {
  const { project, store, journal, warn } = change;
  const { judged, subject } = outcome;
  const result = resultOf(change, outcome);
  if (!judged || !subject) return result;

  const { verdict } = judged;
  const file = bundleFileFor(project, verdict, change.out);
  // A bundle may have come back since this doubt was first given, as after `git checkout`.
  if (isDoubt(verdict)) await withdrawPasses(change, subject, verdict);
  const replaced = await bundleAt(file);
  await keepSignatures(change, verdict, replaced);
  const unsigned = await trySigning(change, verdict, request.signal);
  const { verification, content } = await verifyStored(change, verdict, subject);
  const conclusion: Conclusion = { ...result, verdict, decidedBy: judged.decidedBy, verification };
  conclusion.page = await tryKeepingPage(change, verdict, verification);

  // Where CI judges, a local PASS is only a rehearsal.
  const isHandedIn = isPass(verdict) && (change.settings.judge !== 'ci' || change.out !== undefined);
  if (isHandedIn || change.out) {
    // It is noted first, so that a later FAIL finds the bundle even after a kill.
    await journal.add(store, { type: 'bundled', verdict: verdict.artifact_digest, file });

    await writeBundleFile(project, file, content);
    if (
      replaced?.verdicts.length &&
      replaced.verdicts.every((each) => each.acceptance_digest !== verdict.acceptance_digest)
    )
      warn(`${file} held a verdict on another intent, and was replaced.`);
  }
  if (isPass(verdict) && !isHandedIn)
    conclusion.advice = 'CI makes this project’s verdicts, so no bundle was written. Push the change.';
  if (isHandedIn) {
    await removeReplaced(change, subject, file);
    await warnOfGate(change, subject);
    conclusion.bundle = { file, addFlags: await addFlagsFor(project, file, warn) };
  }
  if (!unsigned) return conclusion;
  const signing = shellLine(['ao-evidence', 'sign', file, '--key', 'FILE']);
  warn(`The verdict was stored, and not signed.${conclusion.bundle ? ` Sign its bundle with \`${signing}\`.` : ''}`);
  if (!request.signal?.aborted) throw unsigned.error;
  return { ...conclusion, stopReason: 'cancelled' };
}
