import type { ComponentChildren } from 'preact';
import type { HistoryRow } from '../lib/report/history.ts';
import { shortDigest } from '../lib/wording.ts';
import { List } from './List.tsx';
import type { ListRows } from './surface.ts';
import { Name, Prose, ResultBadge, Tags, Value } from './text.tsx';

interface HistoryProps {
  rows: ListRows<HistoryRow>;
  /** Adds to the end of a verdict's line. */
  controlsOf?: (row: HistoryRow) => ComponentChildren;
  children?: ComponentChildren;
}

export function History({ rows, controlsOf, children }: HistoryProps) {
  if (rows.length < 2) return null;
  return (
    <section>
      <h2>History</h2>
      <p class="quiet">
        Latest first, grouped by intent.{controlsOf && ' The sections below show the verdict being read.'}
      </p>
      <List rows={rows} of="verdicts" class="history">
        {(row, previous) => (
          <>
            {row.group !== previous?.group && (
              <h3>
                <Prose>{row.title}</Prose>
              </h3>
            )}
            <div class="step line">
              <ResultBadge result={row.result} />
              <Name>{row.time ?? row.file}</Name>
              <Tags of={row.labels} />
              {row.digest && <Value value={row.digest} />}
              {controlsOf?.(row)}
              {(row.newIntent ?? row.follows.length > 0) && (
                <p class="quiet">
                  {row.newIntent && (
                    <>
                      <strong>The intent changed:</strong> <Prose>{row.newIntent}</Prose>.{' '}
                    </>
                  )}
                  {row.follows.length > 0 && `Its intent quotes verdict ${row.follows.map(shortDigest).join(', ')}`}
                </p>
              )}
            </div>
          </>
        )}
      </List>
      {children}
    </section>
  );
}
