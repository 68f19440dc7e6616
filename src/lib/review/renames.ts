// Joins a deleted and a new file into one renamed file, where Git would.
import { groupBy } from '../collections.ts';
import type { FileSide, SourceFile } from './source-file.ts';

/** Each is a deleted file and the new one that it may have become. The best come first. */
type Pair = readonly [SourceFile, SourceFile];

function joined(files: readonly SourceFile[], pairs: readonly Pair[]): SourceFile[] {
  const left = new Map(files.map((file) => [file, file]));
  for (const [old, file] of pairs) {
    if (!left.has(old) || left.get(file) !== file) continue;
    left.delete(old);
    left.set(file, {
      ...file,
      change: 'modified',
      from: old.path,
      before: old.before,
      // A test that moves out of the tests is still a changed test.
      kind: old.kind === 'test' || file.kind === 'exempt' ? old.kind : file.kind,
      isUnjudged: old.isUnjudged || file.isUnjudged,
      added: undefined,
      removed: undefined,
    });
  }
  return [...left.values()];
}

const only = (files: readonly SourceFile[], wanted: SourceFile['change']) =>
  files.filter(({ change, before, after }) => change === wanted && (before ?? after));

/** It needs no content. */
export function withExactRenames(files: readonly SourceFile[]): SourceFile[] {
  const deleted = groupBy(only(files, 'deleted'), ({ before }) => before?.id);
  const pairs = only(files, 'added').flatMap((file): Pair[] => {
    const old = deleted.get(file.after?.id)?.shift();
    return old ? [[old, file]] : [];
  });
  return joined(files, pairs);
}

/** Git compares lines, and long ones in pieces of 64 bytes. */
function piecesOf({ side }: Partial<FileSide> = {}) {
  const text = side?.kind === 'found' ? new TextDecoder().decode(side.bytes).replaceAll('\r\n', '\n') : '';
  return { size: text.length, pieces: groupBy(text.match(/[^\n]{0,63}[^]/g) ?? [], String) };
}

/** As in Git, half of the larger file must be shared. */
export function withEditedRenames(files: readonly SourceFile[]): SourceFile[] {
  const deleted = only(files, 'deleted').map((old) => ({ old, ...piecesOf(old.before) }));
  const scored = (deleted.length > 0 ? only(files, 'added') : []).flatMap((file) => {
    const added = piecesOf(file.after);
    return deleted.map(({ old, size, pieces }) => {
      let shared = 0;
      for (const [piece, { length }] of pieces)
        shared += piece.length * Math.min(length, added.pieces.get(piece)?.length ?? 0);
      return { pair: [old, file] as const, score: shared / Math.max(size, added.size) };
    });
  });
  const best = scored.filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score);
  return joined(
    files,
    best.map(({ pair }) => pair),
  );
}
