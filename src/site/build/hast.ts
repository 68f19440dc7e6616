import { isSatteriProcessor, type SatteriResolvedOptions } from '@astrojs/markdown-satteri';
import type { AstroConfig } from 'astro';
import type { HastNode } from 'satteri';

export type HastElement = Extract<HastNode, { type: 'element' }>;
export type HastPlugin = SatteriResolvedOptions['hastPlugins'][number];

/** Has the plugin run on every Markdown and MDX page, after those added before it. */
export function addHastPlugin({ markdown: { processor } }: AstroConfig, plugin: HastPlugin): void {
  if (!isSatteriProcessor(processor)) throw new Error('The site needs the Sätteri Markdown processor.');
  processor.options.hastPlugins.push(plugin);
}
