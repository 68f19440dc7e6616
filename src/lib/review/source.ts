// Reads the source that a review shows: both sides of the changed files, and the other files that are cited.
import { isLive, type LiveEntry, type Manifest } from '../contracts/manifest-schema.ts';
import type { SourceLocation } from '../contracts/references.ts';
import { attempt } from '../errors.ts';
import { readListed } from '../inputs/list-scope.ts';
import { SIDE_LIMITS } from '../limits.ts';
import { changedFilesOf, type ChangedFile } from '../report/changed-files.ts';
import { summarisedVerdict } from '../report/standing-record.ts';
import { verdictLines } from '../report/verdict-lines.ts';
import type { Verification } from '../report/verification.ts';
import { RunContext, type RunOptions } from '../run-context.ts';
import { FolderTree } from '../sources/folder.ts';
import type { FolderInput } from '../sources/input.ts';
import type { Place } from '../sources/tree.ts';
import { findSides, type Side } from './sides.ts';

/** The files past this many are only listed. */
export const MOST_FILES_READ = 300;
const MOST_CITED_FILES = 30;

export interface SourceFile extends ChangedFile {
  /** A side is absent where the path is not on it. */
  before?: { entry: LiveEntry; side: Side };
  after?: { entry: LiveEntry; side: Side };
}

export interface ReviewSource {
  files: SourceFile[];
  /** The changed files that were not read. */
  rest: ChangedFile[];
  locations: SourceLocation[];
  /** The cited files that did not change. `isJudged`: the manifest lists these very bytes. */
  cited: Map<string, { bytes: Uint8Array; isJudged: boolean }>;
  /** A project was compared, and its files are not those that were judged. */
  differsFromSubject?: boolean;
}

export interface SourceOptions extends RunOptions {
  /** Further folders that may hold a side, such as the base commit. They are read only while a side is lacking. */
  folders?: readonly FolderInput[];
  /**
   * Where to read a cited file that no manifest lists. A verdict can cite any path, a secret included, so a review that
   * leaves this machine must name a commit here, and never a working tree.
   */
  citedFrom?: FolderInput | 'subject';
}

const placeOf = (folder: FolderInput): Place => ({ tree: new FolderTree(folder), top: '' });
const entriesOf = (manifest?: Manifest) =>
  new Map(manifest?.entries.filter(isLive).map((entry) => [entry.path, entry]));

/** Where not all can be read, the cited files come first, and then the tests, in which a cheat would be. */
function mostWanted(files: readonly ChangedFile[], cited: ReadonlySet<string>): Set<ChangedFile> {
  const rank = ({ path, kind = 'code' }: ChangedFile) => (cited.has(path) ? 0 : { test: 1, code: 2, exempt: 3 }[kind]);
  return new Set(files.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_FILES_READ));
}

/** For the verdict that the summary shows. It is empty unless that verdict's digest and its manifest hold. */
export async function readSource(verification: Verification, options: SourceOptions = {}): Promise<ReviewSource> {
  const record = summarisedVerdict(verification);
  const { manifest, base, matchesSubject } = record?.manifest ?? {};
  if (!record?.digest || !manifest) return { files: [], rest: [], locations: [], cited: new Map() };
  const context = new RunContext(options);
  const references = verdictLines(record).flatMap((line) => line.references ?? []);
  const locations = references.flatMap(({ location }) => location ?? []);
  const changed = changedFilesOf(record);
  const chosen = mostWanted(changed, new Set(locations.map(({ path }) => path)));
  const changedPaths = new Set(changed.map(({ path }) => path));
  const withLines = locations.filter(({ path, firstLine }) => firstLine && !changedPaths.has(path));
  const unchanged = [...new Set(withLines.map(({ path }) => path))].slice(0, MOST_CITED_FILES);

  const [before, after] = [entriesOf(base), entriesOf(manifest)];
  const wanted = [
    ...[...chosen].flatMap(({ path }) => [after.get(path) ?? [], before.get(path) ?? []].flat()),
    ...unchanged.flatMap((path) => after.get(path) ?? []),
  ];
  const { subject, others = [] } = verification.places ?? {};
  const supplied = others.filter(({ tree, top }) => tree !== subject?.tree || top !== subject.top);
  const places = [...(subject ? [subject] : []), ...supplied, ...(options.folders ?? []).map(placeOf)];
  const sideOf = await findSides(wanted, places, verification.files, context);
  const withSide = (entry?: LiveEntry) => entry && { entry, side: sideOf(entry.digest) };

  const cited: ReviewSource['cited'] = new Map();
  for (const path of unchanged) {
    const side = withSide(after.get(path))?.side;
    if (side?.kind === 'found') cited.set(path, { bytes: side.bytes, isJudged: true });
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

  return {
    files: changed
      .filter((file) => chosen.has(file))
      .map((file) => ({ ...file, before: withSide(before.get(file.path)), after: withSide(after.get(file.path)) })),
    rest: changed.filter((file) => !chosen.has(file)),
    locations,
    cited,
    differsFromSubject: verification.subject !== undefined && !matchesSubject,
  };
}

const exactText = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Undefined for anything but UTF-8 text. */
export function textOf(bytes: Uint8Array): string | undefined {
  return bytes.includes(0) ? undefined : attempt(() => exactText.decode(bytes));
}
