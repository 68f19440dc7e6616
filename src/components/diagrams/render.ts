import { Graphviz } from '@hpcc-js/wasm-graphviz';
import type { Box, Graph } from './graph.ts';

const TITLE_SIZE = 15;
const DETAIL_SIZE = 13;

// Graphviz measures text with built-in Helvetica metrics, so the page must set it in a font of the same widths.
const DEFAULTS = `
  graph [bgcolor=transparent, pad=0.04, nodesep=0.3, ranksep=0.32, fontname=Helvetica, fontsize=${DETAIL_SIZE}]
  node [shape=box, style=rounded, margin="0.13,0.09", height=0.5, fontname=Helvetica, fontsize=${TITLE_SIZE}]
  edge [arrowsize=0.7, fontname=Helvetica, fontsize=${DETAIL_SIZE}]`;

function declare([id, { title, detail, tone = 'step' }]: [string, Box]): string {
  const lines = detail?.split('\n').map((line) => `<font point-size="${DETAIL_SIZE}">${line}</font>`) ?? [];
  const rows = [`<b>${title}</b>`, ...lines].map((line) => `<tr><td>${line}</td></tr>`).join('');
  return `${id} [class=${tone}, label=<<table border="0" cellspacing="0" cellpadding="1">${rows}</table>>]`;
}

/** `shapes` holds the children of the `svg` element. */
export async function render(boxes: Graph['boxes'], layout: string) {
  const graphviz = await Graphviz.load();
  const svg = graphviz.dot(`digraph { ${DEFAULTS}\n${Object.entries(boxes).map(declare).join('\n')}\n${layout} }`);
  const [, width, height, shapes] = /viewBox="\S+ \S+ (\S+) (\S+)"[^>]*>(.*)<\/svg>/s.exec(svg) ?? [];
  if (!shapes) throw new Error(`Graphviz drew nothing for this layout: ${layout}`);
  return {
    width: Number(width),
    height: Number(height),
    // Graphviz's ids would repeat between the figures of a page, and its titles would show node ids as tooltips.
    shapes: shapes.replace(/<!--.*?-->|<title>.*?<\/title>| id="[^"]*"/gs, ''),
  };
}
