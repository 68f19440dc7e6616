// Long lists stay in the worker, because copying one would freeze the page.
import { groupBy } from '../../lib/collections.ts';
import { isObject } from '../../lib/encoding/json-object.ts';
import { shorten } from '../../lib/wording.ts';
import type { PagedList } from '../../views/surface.ts';

export interface Query {
  filter: string;
  group?: string;
  offset: number;
}

interface ListOptions<Item, Row> {
  /** It is called only for the items of a page that is asked for. */
  row?: (item: Item) => Row;
  /** What the filter searches. By default, it is every field. */
  text?: (item: Item) => string;
  group?: (item: Item) => string;
  pageSize?: number;
}

/** A copy with every long string cut short, since laying out megabytes of text would freeze the page. */
export const clipped = <Value>(value: Value) =>
  JSON.parse(
    JSON.stringify(value, (_, each: unknown) => (typeof each === 'string' ? shorten(each, 4000) : each)),
  ) as Value;

const allFields = (item: unknown) => String(isObject(item) ? Object.values(item).join(' ') : item);

let nextId = 0;

/** The long lists of one result. The page asks for a screenful at a time. */
export class Lists {
  readonly #pagers = new Map<number, (query: Query) => { rows: unknown[]; matching: number }>();

  add<Item, Row = Item>(
    items: readonly Item[],
    { row, text = allFields, group, pageSize = 25 }: ListOptions<Item, Row> = {},
  ): PagedList<Row> {
    const rowsOf = (page: Item[]) => clipped((row ? page.map(row) : page) as Row[]);
    const id = nextId++;
    const groups = group ? groupBy(items, group) : new Map<string, Item[]>();
    this.#pagers.set(id, (query) => {
      const wanted = query.filter.trim().normalize().toLowerCase();
      const among = query.group === undefined ? items : (groups.get(query.group) ?? []);
      const matching = wanted ? among.filter((item) => text(item).normalize().toLowerCase().includes(wanted)) : among;
      return { matching: matching.length, rows: rowsOf(matching.slice(query.offset, query.offset + pageSize)) };
    });
    return {
      id,
      length: items.length,
      pageSize,
      groups: Array.from(groups, ([name, members]) => [name, members.length]),
      first: rowsOf(items.slice(0, pageSize)),
    };
  }

  page(id: number, query: Query) {
    return this.#pagers.get(id)?.(query);
  }
}
