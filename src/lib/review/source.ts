// Reads the source that a review shows: both sides of the changed files, and the other files that are cited.
import { isLive, type LiveEntry, type Manifest } from '../contracts/manifest-schema.ts';
import type { SourceLocation } from '../contracts/references.ts';
import { readListed } from '../inputs/list-scope.ts';
import { SIDE_LIMITS } from '../limits.ts';
import { changedFilesOf } from '../report/changed-files.ts';
import { summarisedVerdict } from '../report/standing-record.ts';
import { verdictLines } from '../report/verdict-lines.ts';
import type { Verification } from '../report/verification.ts';
import { RunContext, type RunOptions } from '../run-context.ts';
import { FolderTree } from '../sources/folder.ts';
import type { FolderInput } from '../sources/input.ts';
import type { Place } from '../sources/tree.ts';
import type { highlighter } from './highlight.ts';
import { pullRequestFiles, readObjects, type OpenObject } from './pull-request.ts';
import { withEditedRenames, withExactRenames } from './renames.ts';
import { findSides } from './sides.ts';
import { ranker, sidesOf, type FileSide, type SourceFile } from './source-file.ts';

const MOST_FILES_READ = 300;
const MOST_CITED_FILES = 30;

export interface ReviewSource {
  files: SourceFile[];
  /** The changed files that were not read. */
  rest: SourceFile[];
  locations: SourceLocation[];
  /** The cited files that the diff does not have as they were judged. `isJudged`: the manifest lists these very bytes. */
  cited: Map<string, { bytes: Uint8Array; isJudged: boolean }>;
  /** A project was compared, and its files are not those that were judged. */
  differsFromSubject?: boolean;
  /** Loaded only where a file was read. */
  highlighter?: typeof highlighter;
}

export interface SourceOptions extends RunOptions {
  /** Further folders that may hold a side, such as the base commit. They are read only while a side is lacking. */
  folders?: readonly FolderInput[];
  /**
   * Where to read a cited file that no manifest lists. A verdict can cite any path, a secret included, so a review that
   * leaves this machine must name a commit here, and never a working tree.
   */
  citedFrom?: FolderInput | 'subject';
  /** With it, a result of the gate shows the pull request in place of the judged change. */
  openObject?: OpenObject;
  /** The files past this many are only listed. */
  mostFiles?: number;
}

const placeOf = (folder: FolderInput): Place => ({ tree: new FolderTree(folder), top: '' });
const entriesOf = (manifest?: Manifest) =>
  new Map(manifest?.entries.filter(isLive).map((entry) => [entry.path, entry]));

const asSide = (entry?: LiveEntry): FileSide | undefined =>
  entry && { id: entry.digest, mode: entry.kind === 'file' && entry.executable ? 'executable' : entry.kind };

/** For the verdict that the summary shows, if its digest and its manifest hold, or for the gate's pull request. */
export async function readSource(verification: Verification, options: SourceOptions = {}): Promise<ReviewSource> {
  const shown = summarisedVerdict(verification);
  const record = shown?.digest && shown.manifest?.manifest ? shown : undefined;
  const { manifest, base, matchesSubject } = record?.manifest ?? {};
  const context = new RunContext(options);
  const references = (record ? verdictLines(record) : []).flatMap((line) => line.references ?? []);
  const locations = references.flatMap(({ location }) => location ?? []);
  const [before, after] = [entriesOf(base), entriesOf(manifest)];
  const openObject = verification.pullRequest && options.openObject;
  const changed = withExactRenames(
    openObject
      ? pullRequestFiles(verification, record)
      : (record ? changedFilesOf(record) : []).map((file) => ({
          ...file,
          before: asSide(before.get(file.path)),
          after: asSide(after.get(file.path)),
        })),
  );
  const rank = ranker(locations);
  const chosen = new Set(changed.toSorted((a, b) => rank(a) - rank(b)).slice(0, options.mostFiles ?? MOST_FILES_READ));
  const sides = [...chosen].flatMap(sidesOf);
  const changedPaths = new Set(changed.flatMap(({ path, from = path }) => [path, from]));
  // A citation is about the judged bytes, which a pull request may no longer have.
  const withLines = locations.filter(
    ({ path, firstLine }) => firstLine && (!changedPaths.has(path) || (openObject && after.has(path))),
  );
  const unchanged = [...new Set(withLines.map(({ path }) => path))].slice(0, MOST_CITED_FILES);

  const inDiff = openObject ? [] : [...chosen];
  const wanted = [
    ...inDiff.flatMap(({ path, from = path }) => [after.get(path), before.get(from)]),
    ...unchanged.map((path) => after.get(path)),
  ].filter((entry) => entry !== undefined);
  const { subject, others = [] } = verification.places ?? {};
  const supplied = others.filter(({ tree, top }) => tree !== subject?.tree || top !== subject.top);
  const places = [...(subject ? [subject] : []), ...supplied, ...(options.folders ?? []).map(placeOf)];
  const sideOf = await findSides(wanted, places, verification.files, context);
  if (openObject) await readObjects(sides, openObject);
  else for (const each of sides) each.side = sideOf(each.id);

  const cited: ReviewSource['cited'] = new Map();
  for (const path of unchanged) {
    const side = sideOf(after.get(path)?.digest ?? '');
    if (side.kind === 'found') cited.set(path, { bytes: side.bytes, isJudged: true });
  }
  const { citedFrom } = options;
  const citedPlace = citedFrom === 'subject' ? matchesSubject && subject : citedFrom && placeOf(citedFrom);
  const unlisted = unchanged.filter((path) => !after.has(path));
  if (citedPlace) {
    await readListed(citedPlace, new Set(unlisted), context, async (path, content) => {
      if (content.size <= SIDE_LIMITS.fileBytes)
        cited.set(path, { bytes: (await content.read()).slice(), isJudged: false });
    });
  }

  const hasSource = cited.size > 0 || sides.some(({ side }) => side?.kind === 'found');
  // A diff is of use without its colours too, should the browser fail to fetch them.
  const colours = hasSource ? await import('./highlight.ts').catch(() => undefined) : undefined;
  return {
    files: withEditedRenames(changed.filter((file) => chosen.has(file))),
    rest: changed.filter((file) => !chosen.has(file)),
    locations,
    cited,
    highlighter: colours?.highlighter,
    differsFromSubject: !openObject && verification.subject !== undefined && !matchesSubject,
  };
}
