// Whether a PASS still covers a file into which the target's later edit has been merged.
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { Warning } from '../contracts/warning-schema.ts';
import type { Hasher } from '../encoding/sha256.ts';
import { pathsOf } from '../paths.ts';
import type { FolderInput } from '../sources/input.ts';
import { memoryFile } from '../sources/memory.ts';
import { someQuoted } from '../wording.ts';
import { isRegular, isSameEntry, type Difference } from './change.ts';
import { judgedBase, type BaseFinder, type MergeText, type PullRequest } from './pull-request.ts';

/** One file at the base that a verdict cites, at today's merge base, and at the head. */
interface Versions {
  citedBase: Uint8Array;
  mergeBase: Uint8Array;
  head: Uint8Array;
}

const isSame = (a: Uint8Array, b?: Uint8Array) => a.length === b?.length && a.every((byte, at) => byte === b[at]);

/**
 * The head's file with the target's edit undone, if merging that edit back in gives the head's file. Without that second
 * step, a head that has dropped the target's edit would look as if it had been undone.
 */
export async function withoutTargetsEdit({ citedBase, mergeBase, head }: Versions, merge: MergeText) {
  const undone = await merge(head, mergeBase, citedBase);
  return undone && isSame(head, await merge(undone, citedBase, mergeBase)) ? undone : undefined;
}

export interface CleanMerge {
  path: string;
  /** The file before and after the judged change. */
  citedBase: Uint8Array;
  judged: Uint8Array;
  /** Of the file as the head has it. */
  headDigest: string;
}

export type Sides = BaseFinder &
  Pick<PullRequest, 'entryAt' | 'entryAtHead' | 'read' | 'mergeText'> & {
    commits: { mergeBase: string };
  };

/** The judged files that differ at the head by exactly what the target has done to them since the cited base. */
export async function findCleanMerges(verdict: Verdict, manifest: Manifest, request: Sides, hasher: Hasher) {
  const { mergeBase } = request.commits;
  const cited = await judgedBase(verdict, request, mergeBase);
  if (!cited || cited === mergeBase) return [];
  const merges: CleanMerge[] = [];
  for (const { path, digest } of manifest.entries.filter(isLive)) {
    const [was, is] = await Promise.all([request.entryAt(cited, path), request.entryAt(mergeBase, path)]);
    if (!isRegular(was) || !isRegular(is) || was.id === is.id) continue;
    const atHead = await request.entryAtHead(path);
    if (!isRegular(atHead)) continue;
    const [citedBase, head] = [await request.read(was, path), await request.read(atHead, path)];
    const versions = { citedBase, mergeBase: await request.read(is, path), head };
    const judged = await withoutTargetsEdit(versions, request.mergeText);
    if (!judged || (await hasher.digest(judged)) !== digest) continue;
    merges.push({ path, citedBase, judged, headDigest: await hasher.digest(new Uint8Array(head)) });
  }
  return merges;
}

/** The folder with each merged file's content as it was before the target's edit. Its mode stays the folder's own. */
export function beforeMerges(folder: FolderInput, merges: readonly CleanMerge[], side: 'citedBase' | 'judged') {
  if (merges.length === 0) return folder;
  const contents = new Map(merges.map((merge) => [merge.path, merge[side]]));
  return {
    ...folder,
    hashFiles: undefined,
    async open(path) {
      const [file, content] = [await folder.open(path), contents.get(path)];
      return content ? { ...memoryFile(path, content).bytes, executable: file.executable } : file;
    },
  } satisfies FolderInput;
}

/** Whether `other` lists the files of `judged` as they are with the merges, and nothing else. */
export function listsMergedFiles(other: Manifest, judged: Manifest, merges: readonly CleanMerge[]): boolean {
  const digests = new Map(merges.map(({ path, headDigest }) => [path, headDigest]));
  const rowsOf = ({ entries }: Manifest, replaced?: typeof digests) =>
    entries.map((entry) => [
      entry.path,
      entry.kind,
      entry.executable,
      isLive(entry) && (replaced?.get(entry.path) ?? entry.digest),
    ]);
  return JSON.stringify(rowsOf(other)) === JSON.stringify(rowsOf(judged, digests));
}

export function mergedWarning(merges: readonly CleanMerge[]): Warning[] {
  if (merges.length === 0) return [];
  const paths = pathsOf(merges);
  const message = `The target has edited ${someQuoted(paths, 5)} since the verdict. The edits merge cleanly, but were not judged together.`;
  return [{ code: 'merged', message, paths }];
}

async function survivesMerge({ path, before, after }: Difference, request: PullRequest): Promise<boolean> {
  const tip = await request.entryAt(request.commits.target, path);
  if (isSameEntry(tip, before)) return true;
  if (!isRegular(before) || !isRegular(after) || tip?.mode !== before.mode) return false;
  const [citedBase, judged] = [await request.read(before, path), await request.read(after, path)];
  const mergeBase = await request.read(tip, path);
  const head = await request.mergeText(judged, citedBase, mergeBase);
  return !!head && isSame(judged, await withoutTargetsEdit({ citedBase, mergeBase, head }, request.mergeText));
}

/** The changed paths at which a trial merge with the target's tip would conflict, or would no longer be covered. */
export async function pathsLostInMerge(changes: readonly Difference[], request: PullRequest): Promise<string[]> {
  if (request.commits.target === request.commits.mergeBase) return [];
  const lost: string[] = [];
  for (const change of changes) if (!(await survivesMerge(change, request))) lost.push(change.path);
  return lost;
}
