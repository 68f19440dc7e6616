/** What a box means; `Diagram.astro` gives each tone its colours. */
type Tone = 'step' | 'optional' | 'outside' | 'decision' | 'good' | 'bad' | 'open';

export interface Box {
  title: string;
  /** Smaller text under the title. Graphviz does not wrap, so `\n` breaks the lines. */
  detail?: string;
  /** A step, unless given. */
  tone?: Tone;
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
