export interface Box {
  title: string;
  /** Smaller text under the title. Graphviz does not wrap, so `\n` breaks the lines. */
  detail?: string;
  /** The class that gives it its colours. With none it is grey. */
  tone?: string;
  link?: { href: string; name: string };
}

export interface Graph {
  /** Says in words everything that the picture shows. */
  description: string;
  boxes: Record<string, Box>;
  /** DOT statements that join and place the boxes. This layout has to fit a phone. */
  layout: string;
  /** Replaces `layout` where the figure has the width of a desktop page. */
  wideLayout?: string;
}

const boxOf =
  (tone: string) =>
  (title: string, detail?: string): Box => ({ title, detail, tone });

export const step = boxOf('step');
export const optional = boxOf('optional');
export const outside = boxOf('outside');
export const decision = boxOf('decision');
export const good = boxOf('good');
export const bad = boxOf('bad');
export const open = boxOf('open');
