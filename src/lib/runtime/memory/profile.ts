// AgentOps's profile for a topic page. It is about structure, and says nothing of whether the page is true or reviewed.
import { parseDocument } from 'yaml';
import * as z from 'zod';
import { parseTimestamp } from '../../contracts/timestamp.ts';
import { utf8 } from '../../encoding/bytes.ts';
import { isObject, isText, valueAt } from '../../encoding/json-object.ts';
import { attempt } from '../../errors.ts';
import { readFrontMatter, splitPage, type FieldPath, type FrontMatter, type PageIssue } from './front-matter.ts';
import { SECTIONS, sectionsOf, type SectionName } from './sections.ts';

export const PROFILE = 'agentops-okf-v0.2/v1';
export const OKF_VERSION = '0.2';
export const MAX_PAGE_BYTES = 2 ** 20;

const STATUSES = ['draft', 'stable', 'deprecated'] as const;

/** What a valid page says. Of `claim` and `action`, one may be empty. */
export interface TopicPage extends Record<SectionName, string> {
  title: string;
  description: string;
  status: (typeof STATUSES)[number];
  /** The `resource` of each source. */
  sources: string[];
  stale_after?: string;
}

export interface PageCheck {
  issues: PageIssue[];
  /** Present if there is no issue. */
  page?: TopicPage;
}

const ACTOR = /^(?:(?:human|process):\S+|(?!human:|process:)[^\s/]+\/\S+)$/;

function checkFields(matter: FrontMatter): PageIssue[] {
  const issues: PageIssue[] = [];

  const at = (path: FieldPath) => valueAt(matter.fields, path);

  const has = (path: FieldPath) => at(path) !== undefined;

  function demand(holds: boolean, path: FieldPath, code: string, wanted: string): boolean {
    if (holds) return true;
    const field = z.core.toDotPath(path);
    const message = `${field} ${has(path) ? 'must be' : 'is missing. It must be'} ${wanted}.`;
    issues.push({ field, code, message, ...matter.placeOf(path) });
    return false;
  }

  const text = (path: FieldPath) =>
    demand(isText(at(path)), path, 'required_nonempty_string', 'a string that is not blank');

  const mapping = (path: FieldPath, key: string) =>
    demand(isObject(at(path)), path, 'expected_mapping', `a mapping with the key ${key}`);

  function oneOf(key: string, values: readonly string[]) {
    const value = at([key]);
    const code = isText(value) ? 'unsupported_value' : 'required_explicit_value';
    demand(values.includes(value as string), [key], code, values.map((each) => `"${each}"`).join(' or '));
  }

  function time(path: FieldPath) {
    const value = at(path);
    const wanted = 'a date and time with a zone, such as 2026-10-01T09:00:00Z';
    demand(isText(value) && Boolean(parseTimestamp(value)), path, 'expected_datetime_with_offset', wanted);
  }

  function event(path: FieldPath, needsTime: boolean) {
    if (!mapping(path, 'by')) return;
    const actor = at([...path, 'by']);
    const code = isText(actor) ? 'invalid_actor_convention' : 'required_actor';
    demand(
      isText(actor) && ACTOR.test(actor),
      [...path, 'by'],
      code,
      'human:NAME, process:NAME or PRODUCER/VERSION, with no spaces',
    );
    if (needsTime || has([...path, 'at'])) time([...path, 'at']);
  }

  function sources() {
    const value = at(['sources']);
    const list = Array.isArray(value) ? value : [];
    demand(list.length > 0, ['sources'], 'required_nonempty_list', 'a list of at least one source');
    const ids = new Set<unknown>();
    for (const index of list.keys()) {
      const field = (key: string) => ['sources', index, key];
      if (!mapping(['sources', index], 'resource')) continue;
      text(field('resource'));
      ['id', 'title', 'author'].map(field).filter(has).forEach(text);
      const id = at(field('id'));
      demand(!isText(id) || !ids.has(id), field('id'), 'duplicate_source_id', 'different from the ids before it');
      ids.add(id);
      if (has(field('last_modified'))) time(field('last_modified'));
    }
  }

  for (const key of ['type', 'title', 'description']) text([key]);
  oneOf('status', STATUSES);
  oneOf('knowledge_use', ['maintained-reference', 'promotion-candidate']);
  if (has(['agentops_profile'])) oneOf('agentops_profile', [PROFILE]);
  if (has(['okf_version'])) oneOf('okf_version', [OKF_VERSION]);
  sources();
  if (has(['generated'])) event(['generated'], false);
  const { verified } = matter.fields;
  if (Array.isArray(verified)) for (const index of verified.keys()) event(['verified', index], true);
  else if (isObject(verified)) event(['verified'], true);
  else
    demand(
      verified === undefined,
      ['verified'],
      'expected_mapping_or_list',
      'a mapping with by and at, or a list of them',
    );
  if (has(['stale_after'])) time(['stale_after']);
  for (const key of SECTIONS) if (has([key])) text([key]);
  return issues;
}

export const pageIssue = (code: string, message: string): PageCheck => ({
  issues: [{ field: 'page', code, message, line: 1, column: 1 }],
});

/** A page's text with LF line endings and no byte order mark. Throws if it is not UTF-8. */
const pageText = (bytes: Uint8Array) => new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');

/**
 * Holds a topic page to AgentOps's profile. CRLF and a byte order mark change nothing.
 *
 * @example
 * ```ts
 * import { checkPage } from 'agentops-evidence';
 *
 * const { issues } = checkPage(new TextEncoder().encode('---\ntitle: Rounding\n---\n'));
 * for (const { line, message } of issues) console.log(`Line ${line}: ${message}`);
 * ```
 */
export function checkPage(bytes: Uint8Array): PageCheck {
  if (bytes.length > MAX_PAGE_BYTES) return pageIssue('exceeds_1_mib', 'The page is larger than 1 MiB.');
  const text = attempt(() => pageText(bytes));
  if (text === undefined) return pageIssue('invalid_utf8', 'The page is not UTF-8. Save it again in that encoding.');
  const matter = readFrontMatter(text);
  if ('code' in matter) return { issues: [matter] };

  const { fields } = matter;
  const [issues, sections] = [checkFields(matter), sectionsOf(matter.body)];
  const textOf = (name: SectionName) => (isText(fields[name]) ? fields[name].trim() : (sections[name]?.text ?? ''));
  for (const names of [
    ['applicability'],
    ['limitations'],
    ['consumer'],
    ['retirement_condition'],
    ['claim', 'action'],
  ] as const) {
    if (names.some((name) => textOf(name) || name in fields)) continue;
    const empty = names.map((name) => sections[name]).find(Boolean);
    const headings = names
      .map((name) => `"## ${name.charAt(0).toUpperCase()}${name.slice(1).replace('_', ' ')}"`)
      .join(' or ');
    const message = empty ? 'This section is empty.' : `Add a section ${headings}, or the key ${names.join(' or ')}.`;
    const line = matter.bodyOffset + (empty?.line ?? 0);
    issues.push({ field: names.join('/'), code: 'required_nonempty_text', message, line, column: 1 });
  }
  if (issues.length > 0) return { issues };

  const { title, description, status, stale_after, sources } = fields as unknown as Omit<TopicPage, 'sources'> & {
    sources: { resource: string }[];
  };
  const texts = Object.fromEntries(SECTIONS.map((name) => [name, textOf(name)])) as Record<SectionName, string>;
  return {
    issues,
    page: { title, description, status, stale_after, sources: sources.map(({ resource }) => resource), ...texts },
  };
}

/** A valid page, marked as deprecated with when and why. Its comments, its body and its kind of line ending stay. */
export function retiredPage(bytes: Uint8Array, retired: { at: string; reason: string }): Uint8Array {
  const { header = '', body = '' } = splitPage(pageText(bytes)) ?? {};
  const fields = parseDocument(header, { intAsBigInt: true });
  fields.set('status', 'deprecated');
  fields.set('retired', retired);
  const text = `---\n${fields.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n${body}`;
  return utf8(bytes[bytes.indexOf(0x0a) - 1] === 0x0d ? text.replaceAll('\n', '\r\n') : text);
}
