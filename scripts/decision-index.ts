// Reads the decision records' pages by the site's own rules, without Astro, so that the package can carry their index.
import MarkdownIt from 'markdown-it';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { splitPage } from '../src/lib/runtime/memory/front-matter.ts';
import { catalogue } from '../src/site/decisions/catalogue.ts';
import { indexEntry } from '../src/site/decisions/present.ts';
import { readClauses, type Heading } from '../src/site/decisions/clauses.ts';
import { parseFrontMatter } from '../src/site/decisions/front-matter.ts';
import { nameOfFile, SERIES } from '../src/site/decisions/series.ts';

function headingsOf(body: string): Heading[] {
  const tokens = new MarkdownIt({ html: true, typographer: true }).parse(body, {});
  return tokens.flatMap(({ type, tag, level }, at) => {
    if (type !== 'heading_open' || level > 0) return [];
    return {
      depth: Number(tag.slice(1)),
      text: (tokens[at + 1]?.children ?? []).map(({ content }) => content).join(''),
    };
  });
}

/** As JSON. */
export function decisionIndex(docsFolder: string): string {
  const files = SERIES.flatMap(({ folder }) =>
    readdirSync(join(docsFolder, folder)).map((name) => `${folder}/${name}`),
  );
  const records = files.flatMap((file) => {
    const name = /\/\d{4}[^/]*\.md$/.test(file) && nameOfFile(file);
    if (!name) return [];
    const text = readFileSync(join(docsFolder, file), 'utf8').trimStart().replaceAll('\r\n', '\n');
    const { header = '', body = '' } = splitPage(text) ?? {};
    const written = parseFrontMatter(file, name.series, parse(header));
    const clauses = readClauses(file, name.series, written.force, headingsOf(body));
    return { ...name, ...written, file, clauses: clauses.filter((clause) => clause !== undefined) };
  });
  return JSON.stringify(catalogue(records).map(indexEntry));
}
