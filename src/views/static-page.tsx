// Wraps views in one HTML file that has no script and loads nothing.
import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { visibleLine } from '../lib/wording.ts';
import base from './styles/base.css?raw';
import change from './styles/change.css?raw';
import page from './styles/page.css?raw';
import summary from './styles/summary.css?raw';
import tones from './styles/tones.css?raw';
import { SurfaceContext, type Surface } from './surface.ts';

/** The browser enforces what the views already keep to. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

interface PageOptions extends Surface {
  title: string;
  /** Only with `good` is anything of the class `good` green. Give it only where the exit code is 0. */
  tone?: 'good' | 'bad' | 'open';
  /** Further rules, for content that the shared style sheets do not cover. It must hold no text from a file. */
  css?: string;
}

/** Whether `staticPage` wrote the text. */
export const isStaticPage = (text: string) =>
  text.startsWith('<!doctype html>\n') && text.includes('</head><body><main class="verifier"');

export function staticPage(content: ComponentChildren, { title, tone, css = '', ...surface }: PageOptions): string {
  const styles = [page, tones, base, summary, change, css].join('\n');
  const html = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{visibleLine(title)}</title>
        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body>
        <main class="verifier" data-tone={tone}>
          <h1 class="sr-only">{visibleLine(title)}</h1>
          <SurfaceContext.Provider value={surface}>{content}</SurfaceContext.Provider>
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(html)}\n`;
}
