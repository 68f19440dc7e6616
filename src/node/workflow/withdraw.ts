// Removes the bundle of each PASS that no longer stands, so that it cannot reach a pull request.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readEvidence } from '../../lib/contracts/reading.ts';
import { hasSameFiles, isPass, standingAmong } from '../../lib/contracts/standing.ts';
import { BUNDLE_FOLDER, isBundlePath, storePath } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { BundleContent } from '../../lib/inputs/bundle.ts';
import { findCleanMerges, listsMergedFiles, type Sides } from '../../lib/policy/clean-merge.ts';
import type { FileChange } from '../change/subject.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { statOf } from '../disk/replace.ts';
import { textMerger } from '../git/merge-text.ts';
import { isInHistory } from '../git/revisions.ts';
import { GitTree } from '../git/tree.ts';
import { workingTreesOf, type Project } from '../project/project.ts';
import { bundleAt, removeBundle } from './bundles.ts';
import type { OpenChange } from './open-change.ts';

/** The bundles under `.evidence/` in each of the project's working trees, but for those that the target has already. */
async function unmergedBundles({ project, targetTree }: OpenChange): Promise<string[]> {
  const files: string[] = [];
  for (const top of await workingTreesOf(project)) {
    const names = statOf(join(top, BUNDLE_FOLDER))?.isDirectory() ? readdirSync(join(top, BUNDLE_FOLDER)) : [];
    for (const path of names.map((name) => `${BUNDLE_FOLDER}/${name}`).filter(isBundlePath)) {
      if (!(await targetTree?.entry(path))) files.push(join(top, path));
    }
  }
  return files;
}

/** The gate takes a PASS for files into which the target has been merged since, so they count as the same files. */
async function coversByMerge({ repository }: Project, pass: Verdict, bundle: BundleContent, subject: FileChange) {
  const { snapshot, manifest } = subject;
  const bytes = bundle.files.get(storePath('manifest', pass.subject_manifest_digest));
  const reading = bytes && (await readEvidence(bytes, nodeHasher));
  if (!repository || reading?.kind !== 'manifest' || !reading.manifest) return false;
  const sides: Sides = {
    commits: { mergeBase: snapshot.baseId },
    isInHistory: (commit, tip) => isInHistory(repository, commit, tip),
    entryAt: (commit, path) => new GitTree(repository.objects, commit).entry(path),
    entryAtHead: snapshot.entry,
    read: snapshot.read,
    mergeText: textMerger(repository.env),
  };
  const merges = await findCleanMerges(pass, reading.manifest, sides, nodeHasher);
  return merges.length > 0 && listsMergedFiles(manifest, reading.manifest, merges);
}

/** `verdict` is one that has not passed the subject. */
export async function withdrawPasses(change: OpenChange, subject: FileChange, verdict: Verdict) {
  const { project, stored } = change;
  const passes = (await stored.onFiles(verdict.subject_manifest_digest)).filter(isPass);
  const noted = passes.flatMap((pass) => stored.journalOf(pass.acceptance_digest).notes('bundled', 'project'));
  const elsewhere = noted.map(({ file }) => file).filter((file) => basename(dirname(file)) !== BUNDLE_FOLDER);
  for (const file of new Set([...(await unmergedBundles(change)), ...elsewhere])) {
    const bundle = await bundleAt(file);
    if (!bundle) continue;
    const onSameFiles = [verdict];
    for (const pass of bundle.verdicts.filter(isPass)) {
      if (hasSameFiles(pass, verdict) || (await coversByMerge(project, pass, bundle, subject))) onSameFiles.push(pass);
    }
    if (standingAmong(onSameFiles).withdrawn.size === 0) continue;
    removeBundle(change, file, `This ${verdict.verdict} withdraws an earlier PASS of the same files`);
  }
}
