import { groupBy } from '../../lib/collections.ts';
import type { Listing, Page, Query } from '../protocol.ts';

interface Shape<Item, Row> {
  row: (item: Item) => Row;
  /** What the filter searches. */
  text: (item: Item) => string;
  group?: (item: Item) => string;
  pageSize?: number;
}

let nextId = 0;

/** The long lists of one result. The page asks for a screenful at a time. */
export class Listings {
  readonly #pagers = new Map<number, (query: Query) => Page<unknown>>();

  add<Item, Row>(items: readonly Item[], { row, text, group, pageSize = 50 }: Shape<Item, Row>): Listing<Row> {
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
      total: items.length,
      pageSize,
      groups: Array.from(groups, ([name, members]) => [name, members.length]),
      first: items.slice(0, pageSize).map(row),
    };
  }

  page(id: number, query: Query): Page<unknown> | undefined {
    return this.#pagers.get(id)?.(query);
  }
}
