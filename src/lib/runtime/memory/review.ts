// A page is reviewed if a bundle kept with it holds a PASS for its exact bytes. Its own `verified` field is only a claim.
import type { Verdict } from '../../contracts/verdict-schema.ts';
import type { Hasher } from '../../encoding/sha256.ts';
import { memoryFile } from '../../sources/memory.ts';
import { verify } from '../../verify.ts';

/** Inside the memory folder. */
export const REVIEWS_FOLDER = 'reviews';

/** What a review must have judged. A PASS of the same file for some other intent is no review. */
export const REVIEW_CRITERIA = { support: 'SUPPORT-1', disclosure: 'DISCLOSURE-1' } as const;

export function isReview({ criteria }: Verdict): boolean {
  const judged = new Set(criteria.map(({ id }) => id.trim().toUpperCase()));
  return Object.values(REVIEW_CRITERIA).every((id) => judged.has(id));
}

/** Named by the page's digest as well, so that a new review can be in place before the page that it is for. */
export const reviewName = (pageName: string, pageDigest: string) => `${pageName}.${pageDigest.slice(0, 12)}.tar.gz`;

export const reviewPath = (pageName: string, pageDigest: string) =>
  `${REVIEWS_FOLDER}/${reviewName(pageName.normalize(), pageDigest)}`;

/** The name of the page that a file in the reviews folder is for. */
export const pageNameOf = (review: string) => /^(.*)\.[0-9a-f]{12}\.tar\.gz$/s.exec(review)?.[1];

/** The digest of the bundle's verdict, if that is an intact PASS of this page for support and disclosure. */
export async function reviewingVerdict(
  bundle: Uint8Array,
  page: { name: string; digest: string },
  hasher: Hasher,
): Promise<string | undefined> {
  const { verdicts, checks } = await verify({ inputs: [memoryFile('review.tar.gz', bundle)] }, { hasher });
  const [{ verdict, digest, links, manifest } = {}] = verdicts;
  if (verdicts.length !== 1 || verdict?.verdict !== 'PASS' || checks.some(({ status }) => status === 'failed'))
    return undefined;
  const isWhole = links?.verdict === 'holds' && links.intent === 'holds' && links.manifest === 'holds';
  const hasPage = manifest?.manifest?.entries.some(
    (entry) =>
      entry.kind === 'file' && entry.digest === page.digest && entry.path.normalize() === page.name.normalize(),
  );
  return isWhole && hasPage && isReview(verdict) ? digest : undefined;
}
