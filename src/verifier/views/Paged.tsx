import { useState } from 'preact/hooks';
import { amount } from '../../lib/wording.ts';
import { List } from '../../views/List.tsx';
import type { ListProps, PagedList } from '../../views/surface.ts';
import { useWorker } from '../state/worker.ts';
import type { Query } from '../worker/lists.ts';

const EVERYTHING: Query = { filter: '', offset: 0 };

/** A list that stays in the worker, shown a page at a time. */
export function Paged<Row>(props: ListProps<Row, PagedList<Row>>) {
  const { of = '', filterable } = props;
  const { id, first, length: total, pageSize, groups } = props.rows;
  const [query, setQuery] = useState(EVERYTHING);
  const page = useWorker(query === EVERYTHING ? undefined : (session) => session.page(id, query), [id, query]);
  const rows = (page?.rows ?? first) as Row[];
  const matching = page?.matching ?? total;
  const { offset } = query;
  const hasControls = total > pageSize || (filterable && total > 1);
  const turn = (label: string, to: number) => {
    const exists = to >= 0 && to < matching;
    return (
      <button class="button small" aria-disabled={!exists} onClick={() => exists && setQuery({ ...query, offset: to })}>
        {label}
      </button>
    );
  };
  return (
    <div class="paged">
      {hasControls && (
        <div class="controls">
          <input
            type="search"
            aria-label={`Filter ${of}`}
            placeholder={`Filter ${of}`}
            onInput={(event) => setQuery({ ...query, filter: event.currentTarget.value, offset: 0 })}
          />
          {groups.length > 0 &&
            [[undefined, total] as const, ...groups].map(([group, size]) => (
              <button
                key={group}
                class="button small"
                aria-pressed={query.group === group}
                onClick={() => setQuery({ ...query, group, offset: 0 })}
              >
                {group ?? 'all'} {amount(size)}
              </button>
            ))}
        </div>
      )}
      <List key={offset} {...props} rows={rows} />
      {hasControls && (
        <div class="controls">
          <span aria-live="polite" class="quiet">
            {matching === 0 && 'Nothing matches.'}
            {matching > 0 &&
              (total > pageSize || matching < total) &&
              `${amount(offset + 1)}–${amount(Math.min(matching, offset + pageSize))} of ${amount(matching)}`}
          </span>
          {matching > pageSize && [turn('Previous', offset - pageSize), turn('Next', offset + pageSize)]}
        </div>
      )}
    </div>
  );
}
