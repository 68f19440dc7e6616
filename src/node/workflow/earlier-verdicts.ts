// Finds what earlier verdicts held against a change, in the store and in the bundles that its branch adds.
import { citedIntentFile } from '../../lib/contracts/references.ts';
import { isDoubt, isPass } from '../../lib/contracts/standing.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { verdictsInBundlesOf } from '../../lib/inputs/bundle.ts';
import { pathsOf } from '../../lib/paths.ts';
import { bundlesApart } from '../change/outline.ts';
import type { Snapshot } from '../change/snapshot.ts';
import type { FileChange } from '../change/subject.ts';
import type { OpenChange } from './open-change.ts';

const originOf = ({ stored }: OpenChange, { acceptance_digest, artifact_digest }: Verdict) =>
  stored.journalOf(acceptance_digest).originOf(artifact_digest);

/** Whether this project made the verdict from the change's intent file, on its branch. */
function wasMadeHere(change: OpenChange, verdict: Verdict): boolean {
  const { intentFile, branch } = change;
  const { isOfProject, opened } = (intentFile !== undefined && originOf(change, verdict)) || {};
  return isOfProject === true && opened?.intentFile === intentFile && opened?.branch === branch;
}

/** The bundles that this branch has added from the same intent file, and that a new PASS takes the place of. */
export async function ownBundles(change: OpenChange, snapshot: Snapshot) {
  const { intent, ownPaths } = change;
  const isOwn = (verdict: Verdict) =>
    verdict.acceptance_digest === intent.digest ||
    (ownPaths.intent !== undefined && citedIntentFile(verdict) === ownPaths.intent) ||
    wasMadeHere(change, verdict);
  return (await bundlesApart(snapshot)).added.filter(({ verdicts }) => verdicts.filter(isPass).some(isOwn));
}

/** The verdicts in the target's bundles or, without Git, in those that the folder had before. */
function mergedVerdicts({ targetTree }: OpenChange, { folder, differences }: Snapshot) {
  if (targetTree) return verdictsInBundlesOf(targetTree.asFolder(''));
  return verdictsInBundlesOf(folder, pathsOf(differences));
}

/** The verdicts that did not pass these files, and the doubts about this work that no merged PASS has answered. */
export async function earlierVerdicts(change: OpenChange, { snapshot, manifest }: FileChange): Promise<Verdict[]> {
  let merged: Set<string> | undefined;
  async function isAboutThisWork(doubt: Verdict) {
    // Another project that shares the store may use the same words, and its findings are its own.
    if (doubt.acceptance_digest === change.intent.digest) return originOf(change, doubt)?.isOfProject !== false;
    if (!wasMadeHere(change, doubt)) return false;
    merged ??= await mergedVerdicts(change, snapshot);
    return !merged.has(doubt.artifact_digest);
  }
  const found: Verdict[] = [];
  for (const verdict of await change.stored.notPassed()) {
    const isOnFiles = verdict.subject_manifest_digest === manifest.canonical_manifest_digest;
    if (isOnFiles || (isDoubt(verdict) && (await isAboutThisWork(verdict)))) found.push(verdict);
  }
  return [...found, ...(await ownBundles(change, snapshot)).flatMap(({ verdicts }) => verdicts.filter(isDoubt))];
}
