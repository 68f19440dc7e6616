// A list that is either at hand, or held by the verifier's worker and fetched a page at a time.
import { count } from '../lib/wording.ts';
import { useSurface, type ListProps } from './surface.ts';

/** It draws nothing where there are no rows. */
export function List<Row>({ rows, most = 200, class: className = 'rows', ...props }: ListProps<Row>) {
  const { Paged } = useSurface();
  if (rows.length === 0) return null;
  if ('id' in rows) return Paged ? <Paged key={rows.id} rows={rows} class={className} {...props} /> : null;
  return (
    <ul class={className} aria-label={props.of}>
      {rows.slice(0, most).map((row, index) => (
        <li key={index}>{props.children(row)}</li>
      ))}
      {rows.length > most && <li class="quiet">And {count(rows.length - most, 'other')}.</li>}
    </ul>
  );
}
