import { withBase } from '../base.ts';

export interface Alias {
  /** The page that it leads to. */
  address: string;
  preview: Record<'og:title' | 'og:description', string>;
  anchors?: Record<string, string>;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * A page that forwards to another. Link previews read its tags and follow no script.
 * The script keeps the #fragment, which a refresh drops; the refresh serves readers without scripts.
 * `anchors` gives the new place of each section that the address once had. Without scripts, the reader picks one.
 */
export function aliasPage({ address, preview, anchors = {} }: Alias, site?: URL): string {
  const permanent = new URL(withBase(address), site);
  const title = escapeHtml(preview['og:title']);
  const path = escapeHtml(permanent.pathname);
  const tags = Object.entries({ ...preview, 'og:type': 'article', 'og:url': permanent.href });
  const sections = Object.entries(anchors).map(
    ([id, href]) =>
      `<p><a id="${escapeHtml(id)}" href="${escapeHtml(withBase(href.startsWith('#') ? address + href : href))}">${escapeHtml(id)}</a></p>`,
  );
  const refresh = `<noscript><meta http-equiv="refresh" content="0; url=${path}"></noscript>`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="dark light">
<title>${title}</title>
<meta name="robots" content="noindex">
<link rel="canonical" href="${escapeHtml(permanent.href)}">
${tags.map(([property, content]) => `<meta property="${property}" content="${escapeHtml(content)}">`).join('\n')}
<meta name="twitter:card" content="summary">
${sections.length ? '' : refresh}
</head>
<body>
<main><h1><a href="${path}">${title}</a></h1>${sections.join('')}</main>
<script>
const link = document.getElementById(location.hash.slice(1)) ?? document.querySelector('a');
location.replace(link.pathname + location.search + (link.hash || location.hash));
</script>
</body>
</html>
`;
}
