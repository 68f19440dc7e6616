import { isLive, type LiveEntry, type Manifest } from '../../contracts/manifest-schema.ts';
import { foldersAbove, isAtOrUnder, joinPath, parentOf, pathsOf } from '../../paths.ts';
import { isUnreadable, type Child, type FileHash, type Unreadable } from '../../sources/input.ts';
import { readBundlesAt } from '../../inputs/stores.ts';
import { isBundlePath } from '../../contracts/store-layout.ts';
import type { Place, Walk } from '../../sources/tree.ts';
import type { RunContext } from '../../run-context.ts';

export interface Found {
  path: string;
  kind: Child['kind'];
}

/** How a tree stands to a manifest. A path is in at most one list, except that `changed` and `modes` may share one. */
export interface Comparison {
  place: Place;
  manifest: Manifest;
  matching: { files: number; links: number };
  changed: { entry: LiveEntry; fileHash: FileHash }[];
  modes: LiveEntry[];
  missing: LiveEntry[];
  extra: Found[];
  undeleted: string[];
  wrongKind: (Found & { entry?: LiveEntry })[];
  unreadable: Map<string, Unreadable>;
  /** Folders in scope that could not be listed. */
  unlisted: Map<string, Unreadable>;
  /** What the source cannot show. */
  unseen: { modes: number; links: number; absent: string[]; underLinks: number };
}

/** Chromium's picker can leave out a whole folder that a link points to, but never only some of its files. */
function inAbsentFolder(found: Walk['found']): (path: string) => boolean {
  const present = foldersAbove(found.keys()).add('');
  return (path) => !present.has(parentOf(path));
}

/** Those of the paths that are bundles under `.evidence/`: the project's store, and no part of what was judged. */
export async function bundlesAmong(paths: readonly string[], { tree, top }: Place, context: RunContext) {
  const inTree = new Map(paths.filter(isBundlePath).map((path) => [joinPath(top, path), path]));
  const bundles = await readBundlesAt(tree, [...inTree.keys()], context);
  return new Set(Array.from(bundles.keys(), (path) => inTree.get(path)));
}

/** Sorts every listed and every found path, and returns the entries whose content is then to be compared. */
function comparePaths(result: Comparison, { found, unreadable }: Walk): LiveEntry[] {
  const { entries } = result.manifest;
  const { missingMetadata } = result.place.tree;
  const links = new Set(pathsOf(entries.filter((entry) => entry.kind === 'symlink')));
  const unseenLinks = missingMetadata.includes('links') ? links : new Set<string>();
  const isHidden = missingMetadata.includes('linked-folders') && links.size > 0 ? inAbsentFolder(found) : () => false;
  const unlisted = new Set(unreadable.keys());
  const present: LiveEntry[] = [];

  for (const entry of entries) {
    const { path } = entry;
    const kind = found.get(path);
    if (!isLive(entry)) {
      if (kind) result.undeleted.push(path);
    } else if (unseenLinks.has(path)) result.unseen.links++;
    else if (kind === entry.kind) present.push(entry);
    else if (kind) result.wrongKind.push({ path, kind, entry });
    else if (isHidden(path) || isAtOrUnder(path, unlisted)) result.unseen.absent.push(path);
    else result.missing.push(entry);
  }

  const listed = new Set(pathsOf(entries));
  for (const [path, kind] of found) {
    if (listed.has(path)) continue;
    if (kind === 'other') result.wrongKind.push({ path, kind });
    // A browser that follows a link shows the target's files beneath it.
    else if (isAtOrUnder(parentOf(path), unseenLinks)) result.unseen.underLinks++;
    else result.extra.push({ path, kind });
  }
  return present;
}

function compareContent(result: Comparison, entry: LiveEntry, fileHash: FileHash | Unreadable) {
  if (isUnreadable(fileHash)) return void result.unreadable.set(entry.path, fileHash);
  if (fileHash.digest !== entry.digest) result.changed.push({ entry, fileHash });
  else result.matching[entry.kind === 'file' ? 'files' : 'links']++;
  if (entry.kind !== 'file') return;
  if (fileHash.executable === undefined) result.unseen.modes++;
  else if (fileHash.executable !== entry.executable) result.modes.push(entry);
}
export function differs({ changed, modes, missing, extra, undeleted, wrongKind }: Comparison): boolean {
  return [changed, modes, missing, extra, undeleted, wrongKind].some((list) => list.length > 0);
}

/** Whether everything that the source can show matches, and all of it was read. */
export function matches(result: Comparison): boolean {
  return !differs(result) && result.unreadable.size + result.unlisted.size + result.unseen.absent.length === 0;
}

export async function compareSubject(
  place: Place,
  manifest: Manifest,
  listing: Walk,
  context: RunContext,
): Promise<Comparison> {
  const result: Comparison = {
    place,
    manifest,
    matching: { files: 0, links: 0 },
    changed: [],
    modes: [],
    missing: [],
    extra: [],
    undeleted: [],
    wrongKind: [],
    unreadable: new Map(),
    unlisted: listing.unreadable,
    unseen: { modes: 0, links: 0, absent: [], underLinks: 0 },
  };
  const present = comparePaths(result, listing);
  const extraFiles = result.extra.flatMap(({ path, kind }) => (kind === 'file' ? [path] : []));
  const bundles = await bundlesAmong(extraFiles, place, context);
  result.extra = result.extra.filter(({ path }) => !bundles.has(path));
  const pathOf = (entry: LiveEntry) => joinPath(place.top, entry.path);
  const hashes = await place.tree.hashFiles(present.map(pathOf), context);
  for (const entry of present)
    compareContent(result, entry, hashes.get(pathOf(entry)) ?? { unreadable: 'It is gone.' });
  return result;
}
