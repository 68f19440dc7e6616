// Checks each page of a memory folder against the review that is kept with it.
import { isPageName, pageNameOf, reviewName, REVIEWS_FOLDER } from '../contracts/memory-layout.ts';
import { filesFound, hashTreeFiles, readContents, type SuppliedFile } from '../inputs/load-files.ts';
import { fileName, parentOf } from '../paths.ts';
import { failed, ok, unchecked, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { labelOf, walk, type Place, type Tree } from '../sources/tree.ts';
import { count } from '../wording.ts';

export type ReviewTest = (bundle: Uint8Array, page: SuppliedFile) => Promise<boolean>;

/** Retiring a page edits it, and needs no review. */
const RETIRED = /^---(?:(?!\n---)[^])*\nstatus: *["']?deprecated\b/;

const isReviewPath = (path: string) => parentOf(path) === REVIEWS_FOLDER && pageNameOf(fileName(path)) !== undefined;

async function filesIn(place: Place, filter: Parameters<typeof walk>[1], context: RunContext) {
  const listed = filesFound(place, await walk(place, filter, context));
  const { files, problems } = await hashTreeFiles(place.tree, listed.paths.sort(), context);
  return { files, problems: [...listed.problems, ...problems] };
}

/** Gives no check for a folder that holds no review. */
async function checkFolder(place: Place, isReviewOf: ReviewTest, context: RunContext): Promise<Check[]> {
  const reviews = await filesIn(
    place,
    { enters: (folder) => folder === REVIEWS_FOLDER, covers: isReviewPath },
    context,
  );
  if (reviews.files.length === 0) return [];
  const enters = (folder: string) => folder !== REVIEWS_FOLDER && !fileName(folder).startsWith('.');
  const pages = await filesIn(place, { enters, covers: (path) => isPageName(fileName(path)) }, context);
  const byName = new Map(reviews.files.map((file) => [file.name.normalize(), file]));
  const reviewOf = (page: SuppliedFile) => byName.get(reviewName(page.name.normalize(), page.digest));
  // Pages in two subfolders may share a name, and one's review does not show that the other was edited.
  const current = new Set(pages.files.flatMap((page) => reviewOf(page) ?? []));
  const edited = new Set([...byName].flatMap(([name, file]) => (current.has(file) ? [] : pageNameOf(name))));
  const bytesOf = await readContents([...current, ...pages.files.filter((page) => !reviewOf(page))], context);

  const checks = [...reviews.problems, ...pages.problems];
  let reviewed = 0;
  for (const page of pages.files) {
    const review = reviewOf(page);
    const detail = { file: page.label };
    if (review) {
      if (await isReviewOf(bytesOf(review) ?? new Uint8Array(), page)) reviewed++;
      else checks.push(failed('memory.review', 'The page’s review is damaged, or is no PASS of this page.', detail));
    } else if (RETIRED.test(new TextDecoder().decode(bytesOf(page)))) continue;
    else if (edited.has(page.name.normalize()))
      checks.push(failed('memory.review', 'The page’s bytes have changed since its review.', detail));
    else checks.push(unchecked('memory.review', 'The page has no review.', detail));
  }
  const tally = `The memory folder has ${count(reviewed, 'page')} with the exact bytes that were reviewed.`;
  return [ok('memory.review', tally, { file: labelOf(place.tree, place.top) }), ...checks];
}

/** The checks of each tree that is a memory folder. */
export async function checkMemoryFolders(trees: readonly Tree[], isReviewOf: ReviewTest, context: RunContext) {
  const folders = new Map<Tree, Check[]>();
  for (const tree of trees) {
    for (const top of tree.tops) {
      const checks = await checkFolder({ tree, top }, isReviewOf, context);
      if (checks.length > 0) folders.set(tree, checks);
    }
  }
  return folders;
}
