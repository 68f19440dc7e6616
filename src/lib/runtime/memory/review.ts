// A page is reviewed if a bundle kept with it holds a PASS for its exact bytes. Its own `verified` field is only a claim.
import type { Hasher } from '../../encoding/sha256.ts';
import { reviewIn } from '../../report/page-review.ts';
import { memoryFile } from '../../sources/memory.ts';
import { verify } from '../../verify.ts';

/** The digest of the bundle's verdict, if that is an intact PASS of this page for support and disclosure. */
export async function reviewingVerdict(
  bundle: Uint8Array,
  page: { name: string; digest: string },
  hasher: Hasher,
): Promise<string | undefined> {
  return reviewIn(await verify({ inputs: [memoryFile('review.tar.gz', bundle)] }, { hasher }), page);
}
