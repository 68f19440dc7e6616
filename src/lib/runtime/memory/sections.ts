import MarkdownIt from 'markdown-it';

export const SECTIONS = [
  'applicability',
  'claim',
  'action',
  'limitations',
  'consumer',
  'retirement_condition',
] as const;
export type SectionName = (typeof SECTIONS)[number];

export interface Section {
  /** The heading's line in the body, from 1. */
  line: number;
  /** Its Markdown without comments. Empty if it holds only headings, comments and empty fences. */
  text: string;
}

const withoutComments = (text: string) => text.replace(/<!--[^]*?(-->|$)/g, '').trim();
let markdown: MarkdownIt | undefined;

/** The profile's sections among the `#` headings. Each runs to the next of them, or to a heading that is no deeper. */
export function sectionsOf(body: string): Partial<Record<SectionName, Section>> {
  markdown ??= new MarkdownIt('commonmark').disable('inline');
  const [tokens, lines] = [markdown.parse(body, {}), body.split('\n')];
  const sections: ReturnType<typeof sectionsOf> = {};
  let open: { section: Section; level: number; headings: string } | undefined;
  tokens.forEach((token, index) => {
    if (token.level > 0 || !token.map) return;
    const source = lines.slice(...token.map).join('\n');
    if (token.type === 'heading_open' && token.markup.startsWith('#')) {
      const title = withoutComments(tokens[index + 1]?.content ?? '');
      const name = SECTIONS.find((each) => each === title.toLowerCase().replaceAll(' ', '_'));
      const level = token.markup.length;
      if (name) open = { section: (sections[name] ??= { line: token.map[0] + 1, text: '' }), level, headings: '' };
      else if (open && level > open.level) open.headings += `${source}\n\n`;
      else open = undefined;
      return;
    }
    const isCode = token.type === 'fence' || token.type === 'code_block';
    const text = isCode ? token.content.trim() && source : withoutComments(source);
    if (!open || !text) return;
    open.section.text += `${open.section.text && '\n\n'}${open.headings}${text}`;
    open.headings = '';
  });
  return sections;
}
