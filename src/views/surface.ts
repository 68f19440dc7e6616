// What differs between the verifier's page and a page that is one file with no script.
import { createContext, type ComponentChildren, type ComponentType, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { DecisionIndex } from '../lib/report/decisions.ts';

/** A list that the worker holds, with its first page. */
export interface PagedList<Row> {
  id: number;
  length: number;
  pageSize: number;
  groups: [name: string, size: number][];
  first: Row[];
}

export type ListRows<Row> = readonly Row[] | PagedList<Row>;

export interface ListProps<Row, Rows = ListRows<Row>> {
  rows: Rows;
  /** What the rows are, in the plural. */
  of?: string;
  class?: string;
  /** How many rows to draw of a list that is at hand. The rest are counted. */
  most?: number;
  /** Offers the filter even for a paged list that fits on one page. */
  filterable?: boolean;
  /** What to say where there are no rows. */
  empty?: string;
  children: (row: Row, previous?: Row) => ComponentChildren;
}

export interface Surface {
  /** The site's address or base path. Without it, nothing links to the site. */
  site?: string;
  decisions?: DecisionIndex;
  /** Starts the ids of files and lines, on a page that shows several changes. */
  idPrefix?: string;
  /** Scripts run, so what is folded need not be drawn until it is opened. */
  isLive?: boolean;
  /** Shows a digest so that it can be copied. Without it, a digest is plain text. */
  Digest?: ComponentType<{ value: string }>;
  /** Draws a list that the worker holds. */
  Paged?: <Row>(props: ListProps<Row, PagedList<Row>>) => VNode;
}

export const SurfaceContext = createContext<Surface>({});

export const useSurface = () => useContext(SurfaceContext);
