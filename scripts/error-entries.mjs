import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';

const FOLDER = new URL('../src/content/docs/errors/', import.meta.url);

/**
 * The entries of the error index, for `ao-evidence explain` and the site's search.
 * @returns {{ name: string, title: string, body: string }[]}
 */
export function errorEntries() {
  const files = readdirSync(FOLDER).filter((name) => name.endsWith('.md'));
  return files.sort().map((file) => {
    const [, header = '', body = ''] =
      /^---\n(.*?)\n---\n(.*)/s.exec(readFileSync(new URL(file, FOLDER), 'utf8')) ?? [];
    return { name: file.slice(0, -'.md'.length), title: parse(header).title, body: body.trim() };
  });
}
