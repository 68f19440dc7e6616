// Long lists stay in the worker, because copying one would freeze the page.
import { groupBy } from '../../lib/collections.ts';
import type { PagedList } from '../../views/surface.ts';

export interface Query {
  filter: string;
  group?: string;
  offset: number;
}

interface ListOptions<Item, Row> {
  /** It is called only for the items of a page that is asked for. */
  row: (item: Item) => Row;
  /** What the filter searches. */
  text: (item: Item) => string;
  group?: (item: Item) => string;
  pageSize?: number;
}

let nextId = 0;

/** The long lists of one result. The page asks for a screenful at a time. */
export class Lists {
  readonly #pagers = new Map<number, (query: Query) => { rows: unknown[]; matching: number }>();

  add<Item, Row>(items: readonly Item[], { row, text, group, pageSize = 25 }: ListOptions<Item, Row>): PagedList<Row> {
    const id = nextId++;
    const groups = group ? groupBy(items, group) : new Map<string, Item[]>();
    this.#pagers.set(id, (query) => {
      const wanted = query.filter.trim().normalize().toLowerCase();
      const among = query.group === undefined ? items : (groups.get(query.group) ?? []);
      const matching = wanted ? among.filter((item) => text(item).normalize().toLowerCase().includes(wanted)) : among;
      return { matching: matching.length, rows: matching.slice(query.offset, query.offset + pageSize).map(row) };
    });
    return {
      id,
      length: items.length,
      pageSize,
      groups: Array.from(groups, ([name, members]) => [name, members.length]),
      first: items.slice(0, pageSize).map(row),
    };
  }

  page(id: number, query: Query) {
    return this.#pagers.get(id)?.(query);
  }
}
