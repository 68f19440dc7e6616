import { citedBases, citedBaseTree } from '../contracts/references.ts';
import type { Results } from '../contracts/results-schema.ts';
import type { Settings } from '../contracts/settings.ts';
import { isPass } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { NamedFiles } from '../discover/known-evidence.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import type { FileInput, FolderInput } from '../sources/input.ts';
import type { Difference, PathEntry, ReadEntry } from './change.ts';

/** A three-way merge of text, with no merge driver. Undefined for a conflict, and for a binary file. */
export type MergeText = (ours: Uint8Array, base: Uint8Array, theirs: Uint8Array) => Promise<ByteArray | undefined>;

export interface OwnCommit {
  author: string;
  isMerge: boolean;
  /** The paths that it changes. For a merge, those that differ from what Git would have merged. */
  paths(): Promise<readonly string[]>;
}

/** A pull request as the gate sees it. Nothing here is taken from a working tree, or run. */
export interface PullRequest {
  /** The target branch's name, for messages. */
  target: string;
  /** The full ids of the target's tip, and of its merge base with the head. */
  commits: { target: string; mergeBase: string };
  /** From the target's tip. */
  settings: Settings;
  /** When a key must be allowed, in milliseconds since 1970. The present unless given. */
  now?: number;
  /** Who opened it, by the forge's word. */
  author?: string;
  /** The commits that the head has and the target lacks. */
  ownCommits(): Promise<readonly OwnCommit[]>;
  /** Every path that differs between the merge base and the head. */
  differences: readonly Difference[];
  read: ReadEntry;
  mergeText: MergeText;
  head: FolderInput;
  mergeBase: FolderInput;
  entryAtHead: (path: string) => Promise<PathEntry | undefined>;
  /** `commit` may be any text, such as a verdict's own claim. Undefined where a shallow clone cannot tell. */
  isInHistory(commit: string, tip: string): Promise<boolean | undefined>;
  /** The oldest of the target's last hundred first parents that has this tree. */
  oldestWithTree?(tree: string): Promise<string | undefined>;
  /** Here and below, a commit is one of the target's history. */
  entryAt(commit: string, path: string): Promise<PathEntry | undefined>;
  pathsAt(commit: string): Promise<readonly string[]>;
  /** The paths that any commit of the target has touched since this one, even if another put them back. */
  touchedSince(commit: string): Promise<readonly string[]>;
  /** The target's first parents that came after this commit, from its tip back, each with its own first parent. */
  firstParentsSince(commit: string): AsyncIterable<{ commit: string; parent: string }>;
  /** The digests of the verdicts in the bundles that the target has had since the commit or, with none, has now. */
  verdictsInTarget(since?: string): Promise<ReadonlySet<string>>;
  /** Bundles and links from outside the change. */
  evidence: readonly NamedFiles[];
  /** What CI's run of `ao-evidence test` found, or a sentence on why that cannot be read. */
  tested?: Results | string;
  /** The only intent to accept for a PASS. */
  intent?: FileInput;
}

export type BaseFinder = Pick<PullRequest, 'isInHistory' | 'oldestWithTree'>;

/**
 * The commit in the history of `tip` that the change was judged on. Squashing the parent of a stack replaces that
 * commit with one that has the same files, which serves a PASS equally well.
 */
export async function judgedBase(verdict: Verdict, request: BaseFinder, tip: string): Promise<string | undefined> {
  const [cited = ''] = citedBases(verdict);
  if (await request.isInHistory(cited, tip)) return cited;
  const tree = citedBaseTree(verdict);
  const squashed = tree && isPass(verdict) && (await request.oldestWithTree?.(tree));
  return squashed && (await request.isInHistory(squashed, tip)) ? squashed : undefined;
}
