// The lines of existing tests that were rewritten or removed. A loosened test still passes, so only a reader can tell.
import { rowsShownIn } from '../lib/review/blocks.ts';
import type { FileDiff, Review } from '../lib/review/review.ts';
import type { Row } from '../lib/review/rows.ts';
import { count } from '../lib/wording.ts';
import { FileHead } from './Change.tsx';
import { Rows } from './Code.tsx';
import { DiffLink } from './anchors.tsx';

const MOST = { files: 10, rows: 24, inTurn: 4 };

const isChangedTest = ({ kind, change, from, removed }: Review['rest'][number]) =>
  kind === 'test' && change !== 'added' && (removed !== 0 || from !== undefined);

/** The removed lines, with the first of those that took their place. A long run takes turns with what replaced it. */
function rewrittenRows({ body }: FileDiff): Row[] {
  const runs: Record<'removed' | 'added', Row[]>[] = [];
  let previous: Row | undefined;
  for (const row of body.kind === 'diff' ? rowsShownIn(body.blocks) : []) {
    if (row.kind !== 'same' && (!previous || previous.kind === 'same')) runs.push({ removed: [], added: [] });
    if (row.kind !== 'same') runs.at(-1)?.[row.kind].push(row);
    previous = row;
  }
  return runs.flatMap(({ removed, added }) =>
    removed.flatMap((_, at) => {
      if (at % MOST.inTurn > 0) return [];
      const turn = removed.slice(at, at + MOST.inTurn);
      const isLast = at + turn.length === removed.length;
      return [...turn, ...added.slice(at, at + turn.length + (isLast ? 2 : 0))];
    }),
  );
}

export function ChangedTests({ review }: { review: Review }) {
  const all = review.files.filter(isChangedTest).sort((a, b) => Number(!a.removed) - Number(!b.removed));
  const files = all.slice(0, MOST.files);
  const others = all.length - files.length + review.rest.filter(isChangedTest).length;
  if (files.length + others === 0) return null;
  return (
    <div class="changed-tests stack">
      <h3>Lines of existing tests that were rewritten or removed</h3>
      {files.map((file) => {
        const rows = rewrittenRows(file);
        const more = rows.slice(MOST.rows).length;
        return (
          <figure key={file.path} class="excerpt">
            <figcaption>
              <DiffLink review={review} location={file}>
                <FileHead file={file} />
              </DiffLink>
            </figcaption>
            <div class="code">
              <Rows rows={rows.slice(0, MOST.rows)} />
              {more > 0 && <p class="gap">{count(more, 'more line')} in the diff</p>}
              {file.body.kind !== 'diff' && <p class="gap">Its lines cannot be shown here.</p>}
            </div>
          </figure>
        );
      })}
      {others > 0 && <p>And {count(others, 'more test file')}, below.</p>}
    </div>
  );
}
