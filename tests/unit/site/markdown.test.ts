import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { markdownOf } from '../../../src/site/build/markdown.ts';
import { page, ROOT } from './folder.ts';

const line = (text) => `<div class="ec-line"><div class="code"><span>${text}</span></div></div>`;
const drawing = '<svg aria-label="A then B."><text>A</text></svg>';

test.each([
  ['<a href="/repo/adr/">a</a> <a href="#b">b</a>', `[a](${ROOT}adr/) [b](${ROOT}guide/#b)`],
  ['<h2>Rules</h2><a class="sl-anchor-link" href="#rules">Section</a><button>Copy</button>', '## Rules'],
  [drawing + drawing, 'Diagram: A then B.'],
  [
    `<pre data-language="sh"><code>${line('a &lt;b&gt;')}${line('\n')}${line('  c')}</code></pre>`,
    '```sh\na <b>\n\n  c\n```',
  ],
  ['<table><tr><th>Field</th></tr><tr><td><code>a|b</code></td></tr></table>', '| Field |\n| - |\n| `a\\|b` |'],
])('%s becomes Markdown', (html, markdown) => {
  expect(markdownOf(parseHTML(page(html)).document, new URL('guide/', ROOT))).toBe(`${markdown}\n`);
});
