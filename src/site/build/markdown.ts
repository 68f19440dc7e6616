import rehypeParse from 'rehype-parse';
import rehypeRemark from 'rehype-remark';
import remarkGfm from 'remark-gfm';
import remarkStringify from 'remark-stringify';
import { unified } from 'unified';

const htmlToMarkdown = unified()
  .use(rehypeParse, { fragment: true })
  .use(rehypeRemark)
  .use(remarkGfm, { tablePipeAlign: false })
  .use(remarkStringify, { bullet: '-' });

const NOT_TEXT = 'script, style, link, footer, wbr, .sr-only, span[hidden]';
const CONTROLS = 'button, form, select, input, label, .sl-anchor-link, .copy-link + small';

/** A page's main content as Markdown, with full URLs. Made from the built page, so it has whatever components made. */
export function markdownOf(document: Document, url: URL): string {
  const main = document.querySelector('main')?.cloneNode(true) as HTMLElement;
  const all = (selector: string) => [...main.querySelectorAll(selector)];
  const textElement = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent });

  for (const element of all(`${NOT_TEXT}, ${CONTROLS}`)) element.remove();
  // A cell of a Markdown table is one line, so a field's heading becomes code, and the blocks after it follow on.
  for (const heading of all('td h3')) heading.replaceWith(textElement('code', heading.textContent.trim()));
  for (const block of all('td div')) block.replaceWith(' ', ...block.childNodes);
  // A diagram is drawn once for each width of screen. Its description replaces it.
  for (const drawing of all('svg')) {
    const description = drawing.getAttribute('aria-label');
    const isRepeat = drawing.nextElementSibling?.getAttribute('aria-label') === description;
    drawing.replaceWith(description && !isRepeat ? textElement('p', `Diagram: ${description}`) : '');
  }
  for (const block of all('pre[data-language]')) {
    const lines = [...block.querySelectorAll('.ec-line .code')].map((line) => line.textContent.replace(/\n$/, ''));
    const code = textElement('code', lines.join('\n'));
    code.className = `language-${String(block.getAttribute('data-language'))}`;
    block.replaceChildren(code);
  }
  for (const element of all('a[href], img[src]')) {
    const attribute = element.localName === 'a' ? 'href' : 'src';
    element.setAttribute(attribute, URL.parse(element.getAttribute(attribute) ?? '', url)?.href ?? '');
  }
  return String(htmlToMarkdown.processSync(main.innerHTML));
}
