// The verdicts that CI keeps in the repository, under `refs/ao-evidence/NUMBER/`. The workflow pushes and fetches them.
import pMap from 'p-map';
import { isDoubt, isPass } from '../../lib/contracts/standing.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { readBundle, type BundleContent } from '../../lib/inputs/bundle.ts';
import { isRegular } from '../../lib/policy/change.ts';
import { RunContext } from '../../lib/run-context.ts';
import { nodeHasher } from '../disk/hasher.ts';
import { git, linesOf } from '../git/command.ts';
import type { Repository } from '../git/repository.ts';
import { GitTree } from '../git/tree.ts';
import type { Warn } from '../observer.ts';

export const KEPT_REFS = 'refs/ao-evidence/';

type NamedBundle = BundleContent & { name: string };

export async function keptBundles(repository: Repository, warn: Warn): Promise<NamedBundle[]> {
  const refs = linesOf(await git(repository, ['for-each-ref', '--format=%(objectname) %(refname)', KEPT_REFS]));
  const context = new RunContext({ hasher: nodeHasher });
  const bundlesIn = async (line: string) => {
    const [commit, ref = ''] = line.split(' ');
    const bundles: NamedBundle[] = [];
    for (const [path, entry] of await new GitTree(repository.objects, commit).entriesIn('')) {
      const bundle = isRegular(entry) && (await readBundle(await repository.objects.read(entry.id), context));
      if (bundle) bundles.push({ ...bundle, name: `${ref}:${path}` });
      else warn(`${ref}:${path} is no bundle, so it was not used.`);
    }
    return bundles;
  };
  return (await pMap(refs, bundlesIn, { concurrency: 32 })).flat();
}

/** One pull request's bundles, and those that did not pass the same files in another. `manifest` names further such files. */
export async function keptFor(repository: Repository, number: string, warn: Warn, manifest?: string) {
  const all = await keptBundles(repository, warn);
  const own = all.filter(({ name }) => name.startsWith(`${KEPT_REFS}${number}/`));
  const files = new Set([
    manifest,
    ...own.flatMap(({ verdicts }) => verdicts.map((each) => each.subject_manifest_digest)),
  ]);
  const isAgainst = (verdict: Verdict) => isDoubt(verdict) && files.has(verdict.subject_manifest_digest);
  const others = all.filter((bundle) => !own.includes(bundle) && bundle.verdicts.some(isAgainst));
  // Another pull request's PASS answers another request, so only what was held against the files is taken.
  return [
    ...own,
    ...others.map((bundle) => ({
      ...bundle,
      verdicts: bundle.verdicts.filter(isAgainst),
      files: withoutPasses(bundle),
    })),
  ];
}

function withoutPasses({ files, verdicts }: BundleContent) {
  const passes = verdicts.filter(isPass).map(({ artifact_digest }) => artifact_digest);
  return new Map([...files].filter(([path]) => !passes.some((digest) => path.includes(digest))));
}
