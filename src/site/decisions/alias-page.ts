import type { WrittenRecord } from './catalogue.ts';
import { citation } from './citation.ts';
import { previewOf } from './preview.ts';

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * A page that forwards to a record. Link previews read its tags and follow no script.
 * The script keeps the #fragment, which a refresh drops; the refresh serves readers without scripts.
 */
export function aliasPage(record: WrittenRecord, permanent: URL): string {
  const title = escapeHtml(citation(record));
  const path = escapeHtml(permanent.pathname);
  const tags = Object.entries({ ...previewOf(record), 'og:type': 'article', 'og:url': permanent.href });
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
<noscript><meta http-equiv="refresh" content="0; url=${path}"></noscript>
</head>
<body>
<main><h1><a href="${path}">${title}</a></h1></main>
<script>location.replace(document.querySelector('a').pathname + location.search + location.hash);</script>
</body>
</html>
`;
}
