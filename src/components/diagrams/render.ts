import { Graphviz } from '@hpcc-js/wasm-graphviz';
import type { Box, Graph } from './graph.ts';

const TITLE_SIZE = 15;
const DETAIL_SIZE = 13;

// Graphviz measures text with built-in Helvetica metrics, so the page must set it in a font of the same widths.
const DEFAULTS = `
  graph [bgcolor=transparent, pad=0.04, nodesep=0.3, ranksep=0.32, fontname=Helvetica, fontsize=${DETAIL_SIZE}]
  node [shape=box, style=rounded, margin="0.13,0.09", height=0.5, fontname=Helvetica, fontsize=${TITLE_SIZE}]
  edge [arrowsize=0.7, fontname=Helvetica, fontsize=${DETAIL_SIZE}]`;

/** A record's title may hold anything. */
const escaped = (text: string) => text.replace(/[&<>"\\[\]]/g, (character) => `&#${character.charCodeAt(0)};`);

function declare([id, { title, detail, tone = '', link }]: [string, Box]): string {
  const lines = detail?.split('\n').map((line) => `<font point-size="${DETAIL_SIZE}">${escaped(line)}</font>`) ?? [];
  const rows = [`<b>${escaped(title)}</b>`, ...lines].map((line) => `<tr><td>${line}</td></tr>`).join('');
  const label = `<table border="0" cellspacing="0" cellpadding="1">${rows}</table>`;
  return `"${id}" [class="${tone}", href="${link ? id : ''}", label=<${label}>]`;
}

/** `shapes` holds the children of the `svg` element. */
export async function render(boxes: Graph['boxes'], layout: string) {
  const graphviz = await Graphviz.load();
  const svg = graphviz.dot(`digraph { ${DEFAULTS}\n${Object.entries(boxes).map(declare).join('\n')}\n${layout} }`);
  const [, width, height, shapes] = /viewBox="\S+ \S+ (\S+) (\S+)"[^>]*>(.*)<\/svg>/s.exec(svg) ?? [];
  if (!shapes) throw new Error(`Graphviz drew nothing for this layout: ${layout}`);
  return {
    width,
    height,
    shapes: shapes
      // Graphviz's ids would repeat between the figures of a page, and its titles would show node ids as tooltips.
      .replace(/<!--.*?-->|<title>.*?<\/title>| id="[^"]*"/gs, '')
      .replace(/<a xlink:href="([^"]*)"[^>]*>/g, (_, id: string) => {
        const { href = '', name = '' } = boxes[id]?.link ?? {};
        return `<a href="${href}"><title>${escaped(name)}</title>`;
      }),
  };
}
