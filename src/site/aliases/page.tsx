import { renderToString } from 'preact-render-to-string';
import { withBase } from '../base.ts';

export interface Alias {
  /** The page that it leads to. */
  address: string;
  preview: Record<'og:title' | 'og:description', string>;
  anchors?: Record<string, string>;
}

const FORWARD = `const link = document.getElementById(location.hash.slice(1)) ?? document.querySelector('a');
location.replace(link.pathname + location.search + (link.hash || location.hash));`;

/**
 * A page that forwards to another. Link previews read its tags and follow no script.
 * The script keeps the #fragment, which a refresh drops; the refresh serves readers without scripts.
 * `anchors` gives the new place of each section that the address once had. Without scripts, the reader picks one.
 */
export function aliasPage({ address, preview, anchors }: Alias, site?: URL): string {
  const { href, pathname } = new URL(withBase(address), site);
  return `<!doctype html>${renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="dark light" />
        <title>{preview['og:title']}</title>
        <meta name="robots" content="noindex" />
        <link rel="canonical" href={href} />
        {Object.entries({ ...preview, 'og:type': 'article', 'og:url': href }).map(([property, content]) => (
          <meta property={property} content={content} />
        ))}
        <meta name="twitter:card" content="summary" />
        <noscript>{!anchors && <meta http-equiv="refresh" content={`0; url=${pathname}`} />}</noscript>
      </head>
      <body>
        <main>
          <h1>
            <a href={pathname}>{preview['og:title']}</a>
          </h1>
          {Object.entries(anchors ?? {}).map(([id, to]) => (
            <p>
              <a id={id} href={withBase(to.replace(/^#/, `${address}#`))}>
                {id}
              </a>
            </p>
          ))}
        </main>
        <script dangerouslySetInnerHTML={{ __html: FORWARD }} />
      </body>
    </html>,
  )}`;
}
