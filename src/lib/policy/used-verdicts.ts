// A verdict serves once. Otherwise a change that was merged and reverted could come back on its old PASS.
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { citedSubmodules } from '../contracts/references.ts';
import { isPass } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { KnownFiles } from '../discover/known-evidence.ts';
import type { Hasher } from '../encoding/sha256.ts';
import type { VerdictFile } from '../inputs/load-files.ts';
import { pathsOf } from '../paths.ts';
import { findCleanMerges } from './clean-merge.ts';
import { judgedBase, type PullRequest } from './pull-request.ts';
import { submodulesNotAsCited } from './submodules.ts';

/** Whether a commit of the target since the verdict's base has had all the judged files at once. */
async function hasHadFiles(verdict: Verdict, manifest: Manifest, base: string, request: PullRequest, hasher: Hasher) {
  const touched = new Set(await request.touchedSince(base));
  // A manifest lists `.gitmodules` for a submodule that moved, even where that file is unchanged.
  const paths = pathsOf([...manifest.entries, ...citedSubmodules(verdict)]);
  if (!paths.every((path) => touched.has(path) || path === '.gitmodules')) return false;

  async function isAsJudged(commit: string, parent: string) {
    const entryAtHead = (path: string) => request.entryAt(commit, path);
    const sides = { ...request, commits: { mergeBase: parent }, entryAtHead };
    const merged = new Set(pathsOf(await findCleanMerges(verdict, manifest, sides, hasher)));
    for (const judged of manifest.entries.filter(({ path }) => !merged.has(path))) {
      const entry = await entryAtHead(judged.path);
      const isFile = entry !== undefined && entry.mode !== 'submodule';
      const digest = isFile && (await hasher.digest(new Uint8Array(await request.read(entry, judged.path))));
      if (digest !== (isLive(judged) && judged.digest)) return false;
      if (isFile && judged.executable !== (entry.mode !== 'file')) return false;
    }
    return (await submodulesNotAsCited(verdict, entryAtHead)).length === 0;
  }
  for await (const { commit, parent } of request.firstParentsSince(base)) {
    if (await isAsJudged(commit, parent)) return true;
  }
  return false;
}

/** A verdict names its base's id, so only a later commit can hold it, and the target's older bundles need no reading. */
export async function unusedVerdicts({ verdicts, index }: KnownFiles, request: PullRequest, hasher: Hasher) {
  const unused: VerdictFile[] = [];
  for (const file of verdicts) {
    const { verdict, digest = '' } = file.reading;
    const base = verdict && (await judgedBase(verdict, request, request.commits.target));
    if ((await request.verdictsInTarget(base)).has(digest)) continue;
    const manifest =
      verdict && isPass(verdict) && index.manifests.get(verdict.subject_manifest_digest)?.reading.manifest;
    if (!manifest || !base || !(await hasHadFiles(verdict, manifest, base, request, hasher))) unused.push(file);
  }
  return unused;
}
