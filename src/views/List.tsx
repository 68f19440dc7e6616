// A list that is either at hand, or held by the verifier's worker and fetched a page at a time.
import { count } from '../lib/wording.ts';
import { useSurface, type ListProps, type ListRows } from './surface.ts';
import { Name, Prose } from './text.tsx';

export function List<Row>({ rows, empty, most = 200, class: className = 'rows', ...props }: ListProps<Row>) {
  const { Paged } = useSurface();
  if (rows.length === 0) return empty && <p class="quiet">{empty}</p>;
  if ('id' in rows) return Paged && <Paged key={rows.id} rows={rows} class={className} {...props} />;
  return (
    <ul class={className} aria-label={props.of}>
      {rows.slice(0, most).map((row, index) => (
        <li key={index}>{props.children(row, rows[index - 1])}</li>
      ))}
      {rows.length > most && <li class="quiet">And {count(rows.length - most, 'other')}.</li>}
    </ul>
  );
}

export function Strings({
  title,
  asNames,
  ...list
}: {
  title?: string;
  rows: ListRows<string>;
  of: string;
  asNames?: boolean;
}) {
  return (
    <div class="stack">
      {title && <h3>{title}</h3>}
      <List {...list} class="bullets" empty="None.">
        {(text) => (asNames ? <Name>{text}</Name> : <Prose>{text}</Prose>)}
      </List>
    </div>
  );
}
