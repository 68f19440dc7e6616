import { docsLoader } from '@astrojs/starlight/loaders';
import type { Loader, LoaderContext } from 'astro/loaders';
import { readdirSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { catalogueOfEntries, type WrittenRecord } from './catalogue.ts';
import { RecordError } from './error.ts';
import { parseFrontMatter } from './front-matter.ts';
import { fourDigits, nameOfFile } from './series.ts';

/** Astro would only warn of two files with one address, and publish either. */
function refuseRepeatedNumbers(docsFolder: string): void {
  const files = readdirSync(docsFolder, { recursive: true, encoding: 'utf8' })
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => /\/[^_./][^/]*\.mdx?$/.test(file));
  const problems = [...Map.groupBy(files.sort(), (file) => nameOfFile(file)?.id)]
    .filter(([id, sharing]) => id && sharing.length > 1)
    .map(([id, sharing]) => `${sharing.join(' and ')} share the number ${String(id)}. Renumber the newer record.`);
  if (problems.length) throw new RecordError(problems);
}

/** A record's number is its address, so the words in its file name are free to change. */
function pageId({ entry, data }: { entry: string; data: Record<string, unknown> }): string {
  const address = nameOfFile(entry)?.address.slice(1, -1);
  if (address) return address;
  return typeof data.slug === 'string' ? data.slug : entry.replace(/(\/index)?\.\w+$/, '');
}

/** Turns a record's front matter into that of a Starlight page. */
function pageData(file: string, data: Record<string, unknown>): Record<string, unknown> {
  const name = nameOfFile(file);
  if (!name) return data;
  const record: WrittenRecord = { ...name, ...parseFrontMatter(file, name.series, data), file };
  return {
    title: `${record.id}: ${record.title}`,
    description: record.description,
    sidebar: { label: `${fourDigits(record.number)} ${record.shortTitle ?? record.title}`, order: record.number },
    record,
  };
}

/** Starlight's loader, which also reads and checks the decision records among the pages. */
export function docsWithRecordsLoader(): Loader {
  return {
    name: 'docs-with-records',
    async load(context) {
      const docsFolder = fileURLToPath(new URL('content/docs/', context.config.srcDir));
      const parseData: LoaderContext['parseData'] = (page) => {
        const file = relative(docsFolder, page.filePath ?? '').replaceAll(sep, '/');
        return context.parseData({ ...page, data: pageData(file, page.data) as typeof page.data });
      };
      refuseRepeatedNumbers(docsFolder);
      // Astro would reuse a record whose file is unchanged, though series.ts or the rules may have changed.
      for (const { id, data } of context.store.values()) if (data.record) context.store.delete(id);
      await docsLoader({ generateId: pageId }).load({ ...context, parseData });
      catalogueOfEntries(context.store.values());
    },
  };
}
