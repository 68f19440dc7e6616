import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import type { BuiltPage } from './built-site.ts';

const CHARSET = /<meta charset="utf-8"\s*\/?>/i;

function inlineScriptHashes(document: Document): string[] {
  const hashes = [...document.querySelectorAll('script:not([src], [type$=json])')].map(({ textContent }) => {
    // A browser hashes the text after its parser has turned every line ending into LF.
    const text = textContent.replace(/\r\n?/g, '\n');
    return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  });
  return [...new Set(hashes)];
}

function policyOf(document: Document): string {
  return [
    "default-src 'none'",
    // Search and the streaming hash are WebAssembly.
    ["script-src 'self' 'wasm-unsafe-eval'", ...inlineScriptHashes(document)].join(' '),
    // The verifier starts its worker from a blob: URL, because only such a worker inherits the page's policy.
    "worker-src 'self' blob:",
    "connect-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}

/** A policy governs only what follows it, so it goes at the top of the head. */
export function addPolicy({ address, file, document }: BuiltPage): void {
  const html = readFileSync(file, 'utf8');
  const charset = CHARSET.exec(html);
  if (!charset || /<(script|link|style)\b/i.test(html.slice(0, charset.index))) {
    throw new Error(`${address} must begin its <head> with <meta charset="utf-8">. Its security policy follows that.`);
  }
  const tag = `<meta http-equiv="Content-Security-Policy" content="${policyOf(document)}">`;
  writeFileSync(file, html.replace(CHARSET, `$&${tag}`));
}
