import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pageNameOf, reviewName, reviewPath, REVIEWS_FOLDER } from '../../lib/contracts/memory-layout.ts';
import { checkPage, type TopicPage } from '../../lib/runtime/memory/profile.ts';
import { searchPages } from '../../lib/runtime/memory/search.ts';
import { shorten } from '../../lib/wording.ts';
import { nodeHasher, sha256 } from '../disk/hasher.ts';
import { codeOf, given, reasonOf } from '../system-errors.ts';
import { isDenied, readPages, readRegular, type PageFile } from './folder.ts';
import { reviewIn } from '../../lib/report/page-review.ts';
import { memoryFile } from '../../lib/sources/memory.ts';
import { verify } from '../../lib/verify.ts';

export interface RecalledPage {
  /** From the memory folder's top. */
  path: string;
  title: string;
  applicability: string;
  /** One of `claim` and `action` may be empty. */
  claim: string;
  action: string;
  /** The page's sources. */
  support: string[];
  limitations: string;
  /** Its `stale_after` has passed. Age alone retires no page. */
  stale: boolean;
  /** The PASS that reviewed these exact bytes, and its bundle's path in the folder. */
  review: { verdict_digest: string; bundle: string };
}

/** Why a page that applies is not offered. */
export const WITHHELD = {
  draft: 'It is a draft.',
  retired: 'It is retired.',
  unreviewed: 'It has no review.',
  edited: 'It was edited after its review.',
  line_endings: 'Its line endings were changed after its review, as Git does without `* -text` in .gitattributes.',
  bad_review: 'Its review is damaged, or is not a PASS of this page for support and disclosure.',
} as const;

export interface Recall {
  /** `denied`: there is no match, and the folder or a part of it may not be read. */
  outcome: 'match' | 'no_match' | 'no_location' | 'denied';
  /** Best first. */
  pages: RecalledPage[];
  /** A few pages that apply and are not offered. Nothing of their text is given. */
  withheld: { path: string; reason: keyof typeof WITHHELD }[];
  warnings: string[];
}

/** Parsing is most of a recall's time, so it goes only so far down the ranking. */
const MOST_PARSED = { reviewed: 40, others: 10 };
const MOST_WITHHELD = 5;
const MOST_REVIEW_BYTES = 2 ** 24;

/** The names in the reviews folder. */
function reviewsIn(folder: string): string[] {
  try {
    return readdirSync(join(folder, REVIEWS_FOLDER));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw error;
  }
}

/**
 * The review of a page as it is now, if its bundle holds a PASS for these exact bytes. The page's own `verified` field is
 * only a claim. Throws if there is no bundle to read.
 */
export async function reviewOf(folder: string, { path, bytes }: PageFile): Promise<RecalledPage['review'] | undefined> {
  const page = { name: posix.basename(path), digest: sha256(bytes) };
  const bundle = reviewPath(page.name, page.digest);
  const inputs = [memoryFile('review.tar.gz', readRegular(join(folder, bundle), MOST_REVIEW_BYTES))];
  const verdict_digest = reviewIn(await verify({ inputs }, { hasher: nodeHasher }), page);
  return verdict_digest ? { verdict_digest, bundle } : undefined;
}

function recalled(path: string, page: TopicPage, review: RecalledPage['review']): RecalledPage {
  const { title, applicability, claim, action, sources: support, limitations, stale_after } = page;
  const stale = stale_after !== undefined && Date.parse(stale_after) < Date.now();
  return { path, title, applicability, claim, action, support, limitations, stale, review };
}

async function recallFrom(folder: string, text: string, limit: number): Promise<Recall> {
  const { pages: files, unread } = readPages(folder);
  const reviews = new Set(reviewsIn(folder).map((name) => name.normalize()));
  const search = searchPages(files, text);
  const { pages, withheld, warnings }: Omit<Recall, 'outcome'> = { pages: [], withheld: [], warnings: [] };
  const left = { ...MOST_PARSED };

  for (const file of search.ranked) {
    if (pages.length >= limit || left.reviewed <= 0) break;
    const name = posix.basename(file.path).normalize();
    const hasBundle = (bytes: Uint8Array) => reviews.has(reviewName(name, sha256(bytes)));
    const isCurrent = hasBundle(file.bytes);
    if (left[isCurrent ? 'reviewed' : 'others']-- <= 0) continue;
    const { page, issues } = checkPage(file.bytes);
    if (issues[0] && name.toLowerCase() !== 'readme.md') {
      warnings.push(
        `${file.path} is no valid topic page, and was passed over. Line ${issues[0].line}: ${shorten(issues[0].message, 200)}`,
      );
    }
    if (!page || !search.applies(page)) continue;

    let reason: keyof typeof WITHHELD = 'bad_review';
    if (page.status !== 'stable') reason = page.status === 'draft' ? 'draft' : 'retired';
    else if (isCurrent) {
      const review = await reviewOf(folder, file).catch(
        (error: unknown) => void unread.push({ path: `the review of ${file.path}`, error }),
      );
      if (review) {
        pages.push(recalled(file.path, page, review));
        continue;
      }
    } else if (hasBundle(Buffer.from(file.text.replaceAll('\r\n', '\n')))) reason = 'line_endings';
    else reason = [...reviews].some((each) => pageNameOf(each) === name) ? 'edited' : 'unreviewed';
    if (reason === 'bad_review' || reason === 'line_endings')
      warnings.push(`${file.path} was passed over. ${WITHHELD[reason]}`);
    if (withheld.length < MOST_WITHHELD) withheld.push({ path: file.path, reason });
  }
  for (const { path, error } of unread.slice(0, 10))
    warnings.push(`Cannot read ${path} in the memory folder: ${reasonOf(error)}`);
  const otherwise = unread.some(({ error }) => isDenied(error)) ? 'denied' : 'no_match';
  return { outcome: pages.length > 0 ? 'match' : otherwise, pages, withheld, warnings };
}

/**
 * The few reviewed pages of a memory folder that apply to a text, such as an intent. It only reads, and never throws.
 *
 * @example
 * ```ts
 * import { recallFor } from 'agentops-evidence/node';
 *
 * const { outcome, pages } = await recallFor('../memory', 'Round the invoice total to whole cents');
 * if (outcome === 'match') console.log(pages[0]?.action, pages[0]?.limitations);
 * ```
 */
export async function recallFor(folder: string | undefined, text: string, { limit = 3 } = {}): Promise<Recall> {
  const nothing = (outcome: Recall['outcome'], warning: string) => ({
    outcome,
    pages: [],
    withheld: [],
    warnings: [warning],
  });
  if (!folder) return nothing('no_location', 'No memory folder is set.');
  try {
    return await recallFrom(folder, text, limit);
  } catch (error) {
    return nothing(
      isDenied(error) ? 'denied' : 'no_location',
      `Cannot read ${given('the memory folder', folder)}: ${reasonOf(error)}`,
    );
  }
}
