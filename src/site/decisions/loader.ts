import { docsLoader } from '@astrojs/starlight/loaders';
import type { Loader, LoaderContext } from 'astro/loaders';
import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseDocument } from 'yaml';
import { fourDigits } from '../../lib/report/decisions.ts';
import { splitPage } from '../../lib/runtime/memory/front-matter.ts';
import { catalogueOfEntries } from './catalogue.ts';
import { nameOfFile, RecordError } from './series.ts';
import { pageId, recordFiles } from './files.ts';
import { parseFrontMatter, type WrittenRecord } from './front-matter.ts';

/** Astro would only warn of two files with one address, and publish either. */
function refuseRepeatedNumbers(docsFolder: string): void {
  const problems = [...recordFiles(docsFolder)]
    .filter(([, sharing]) => sharing.length > 1)
    .map(([id, sharing]) => `${sharing.join(' and ')} share the number ${id}. Renumber the newer record.`);
  if (problems.length) throw new RecordError(problems);
}

function generateId({ entry, data }: { entry: string; data: Record<string, unknown> }): string {
  return typeof data.slug === 'string' && !nameOfFile(entry) ? data.slug : pageId(entry);
}

/** Astro has made a Date of it by now, and has turned 30 February into 2 March on the way. */
function dateAsWritten(path: string): unknown {
  const { header = '' } = splitPage(readFileSync(path, 'utf8').trimStart().replaceAll('\r\n', '\n')) ?? {};
  return parseDocument(header).get('date');
}

/** Turns a record's front matter into that of a Starlight page. */
function pageData(docsFolder: string, file: string, data: Record<string, unknown>): Record<string, unknown> {
  const name = nameOfFile(file);
  if (!name) return data;
  const date = dateAsWritten(join(docsFolder, file)) ?? data.date;
  const record: WrittenRecord = { ...name, ...parseFrontMatter(file, name.series, { ...data, date }), file };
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
        return context.parseData({ ...page, data: pageData(docsFolder, file, page.data) as typeof page.data });
      };
      refuseRepeatedNumbers(docsFolder);
      // Astro would reuse a record whose file is unchanged, though series.ts or the rules may have changed.
      for (const { id, data } of context.store.values()) if (data.record) context.store.delete(id);
      await docsLoader({ generateId }).load({ ...context, parseData });
      catalogueOfEntries(context.store.values());
    },
  };
}
