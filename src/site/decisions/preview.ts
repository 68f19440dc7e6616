import type { WrittenRecord } from './catalogue.ts';
import { citation } from './citation.ts';
import { standing } from './status.ts';

/** The Open Graph title and description of a record, on its page and on each alias. */
export function previewOf(record: WrittenRecord): Record<string, string> {
  return {
    'og:title': citation(record),
    'og:description': `${standing(record)}. ${record.description}`,
  };
}
