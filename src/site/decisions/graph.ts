import { Graphviz } from '@hpcc-js/wasm-graphviz';
import { fourDigits } from '../../lib/report/decisions.ts';
import type { DecisionRecord } from './catalogue.ts';
import type { PresentRecord } from './present.ts';
import { RELATIONS, type Relation } from './relations.ts';
import { FORCE_SIGNS } from './status.ts';

type Point = [number, number];
type Drawing = { points?: Point[] }[];
interface Layout {
  bb: string;
  objects?: { name: string; pos: string }[];
  edges?: { id: string; _draw_: Drawing; _tdraw_: Drawing }[];
}

export const LINE_HEIGHT = 15;
const CHARACTER_WIDTH = 6.8;
const LINE_LENGTH = 14;
const POINTS_PER_INCH = 72;

function titleLines(title: string): string[] {
  const lines = title.match(new RegExp(`\\S.{0,${LINE_LENGTH - 1}}(?=\\s|$)|\\S{${LINE_LENGTH}}`, 'gu')) ?? [];
  return lines.length > 3 ? [...lines.slice(0, 2), `${lines[2] ?? ''}…`] : lines;
}

function box(record: PresentRecord, name: string, withTitle: boolean) {
  const sign = FORCE_SIGNS[record.force];
  const lines = withTitle ? [`${sign} ${name}`, ...titleLines(record.shortTitle ?? record.title)] : [sign, name];
  const width = Math.max(...lines.map((line) => line.length)) * CHARACTER_WIDTH + 14;
  return { record, lines, width, height: lines.length * LINE_HEIGHT + 16 };
}

/** Graphviz places the boxes and routes the arrows; the page draws them, so they take the theme's colours. */
export async function layOut(records: DecisionRecord[], withTitles: boolean) {
  const links = new Map<string, { from: PresentRecord; to: PresentRecord; relation: Relation }>(
    records.flatMap((from) =>
      RELATIONS.flatMap((relation) =>
        from.related[relation.key].map(
          (to) => [`${from.id} ${relation.key} ${to.id}`, { from, to, relation }] as const,
        ),
      ),
    ),
  );

  // A record of the other series appears, under its full id, where one of these names it.
  const boxes = new Map(records.map((record) => [record.id, box(record, fourDigits(record.number), withTitles)]));
  for (const { to } of links.values()) {
    if (!boxes.has(to.id)) boxes.set(to.id, box(to, to.id, withTitles));
  }

  // Edges run from the older record, to put it on top, and carry their arrowhead at that end.
  const dot = `digraph {
    nodesep=0.1; ranksep=0.45; node [shape=box fixedsize=true label=""]; edge [dir=back arrowsize=0.7];
    ${[...boxes].map(([id, { width, height }]) => `"${id}" [width=${width / POINTS_PER_INCH} height=${height / POINTS_PER_INCH}]`).join('\n')}
    ${[...links].map(([id, { from, to, relation }]) => `"${to.id}" -> "${from.id}" [id="${id}" weight=${relation.key === 'cites' ? 1 : 4}]`).join('\n')}
  }`;
  const layout = JSON.parse((await Graphviz.load()).layout(dot, 'json')) as Layout;

  const [, , width = 0, height = 0] = layout.bb.split(',').map(Number);
  const points = (drawing: Drawing) =>
    drawing.flatMap((step) => step.points ?? []).map(([x, y]) => `${x},${(height - y).toFixed(1)}`);
  return {
    width,
    height,
    nodes: (layout.objects ?? []).flatMap(({ name, pos }) => {
      const [x = 0, y = 0] = pos.split(',').map(Number);
      const sized = boxes.get(name);
      return sized ? { ...sized, x, y: height - y } : [];
    }),
    edges: (layout.edges ?? []).flatMap((edge) => {
      const [start = '', ...curve] = points(edge._draw_);
      const relation = links.get(edge.id)?.relation;
      return relation
        ? { relation, path: `M${start}C${curve.join(' ')}`, arrowhead: points(edge._tdraw_).join(' ') }
        : [];
    }),
  };
}
