import { changesBetween, type Change } from '../contracts/changes.ts';
import type { FileFacts } from '../contracts/facts-schema.ts';
import { amount } from '../wording.ts';
import type { VerdictRecord } from './verification.ts';

export interface ChangedFile extends Change {
  /** These come from the facts, so a verdict of another tool has none. */
  kind?: FileFacts['kind'];
  added?: number;
  removed?: number;
}

/** The paths come from the two manifests, and without both none is known. Only the facts list the exempt ones, last. */
export function changedFilesOf({ manifest: record, facts }: VerdictRecord): ChangedFile[] {
  if (!record?.manifest || !record.base) return [];
  const measured = new Map(facts?.files.map((file) => [file.path, file]));
  const judged = changesBetween(record.base, record.manifest);
  const paths = new Set(judged.map(({ path }) => path));
  const exempt = facts?.files.filter(({ path, kind }) => kind === 'exempt' && !paths.has(path)) ?? [];
  return [...judged, ...exempt].map((change) => withSize({ ...measured.get(change.path), ...change }));
}

export function withSize({
  path,
  change,
  kind,
  added,
  removed,
}: Change & Partial<Pick<FileFacts, 'kind' | 'added' | 'removed'>>): ChangedFile {
  return { path, change, kind, added: added ?? undefined, removed: removed ?? undefined };
}

export const CHANGE_WORDS: Record<Change['change'], string> = {
  added: 'new',
  modified: 'changed',
  deleted: 'deleted',
  'newly-covered': 'outside the base’s scope',
};

/** "+6 −1", "new, +9" or, where lines were not counted, only what happened. */
export function describeSize({ change, added, removed }: ChangedFile): string {
  const lines = [added && `+${amount(added)}`, removed && `−${amount(removed)}`].filter(Boolean).join(' ');
  if (!lines) return CHANGE_WORDS[change];
  return change === 'modified' ? lines : `${CHANGE_WORDS[change]}, ${lines}`;
}
