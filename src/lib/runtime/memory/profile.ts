// AgentOps's profile for a topic page. It is about structure, and says nothing of whether the page is true or reviewed.
import { parseTimestamp } from '../../contracts/timestamp.ts';
import { isObject, isText } from '../../encoding/json-object.ts';
import { readFrontMatter, type FieldPath, type FrontMatter, type PageIssue } from './front-matter.ts';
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

class FieldChecks {
  readonly issues: PageIssue[] = [];
  readonly #matter: FrontMatter;

  constructor(matter: FrontMatter) {
    this.#matter = matter;
  }

  at(path: FieldPath): unknown {
    return path.reduce<unknown>((value, step) => (value as Record<string, unknown>)[step], this.#matter.fields);
  }

  has = (path: FieldPath) => this.at(path) !== undefined;

  require(holds: boolean, path: FieldPath, code: string, wanted: string): boolean {
    if (holds) return true;
    const field = path
      .map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index ? '.' : ''}${step}`))
      .join('');
    const message = `${field} ${this.has(path) ? 'must be' : 'is missing. It must be'} ${wanted}.`;
    this.issues.push({ field, code, message, ...this.#matter.placeOf(path) });
    return false;
  }

  text = (path: FieldPath) =>
    this.require(isText(this.at(path)), path, 'required_nonempty_string', 'a string that is not blank');

  mapping = (path: FieldPath, key: string) =>
    this.require(isObject(this.at(path)), path, 'expected_mapping', `a mapping with the key ${key}`);

  oneOf(key: string, values: readonly string[]) {
    const value = this.at([key]);
    const code = isText(value) ? 'unsupported_value' : 'required_explicit_value';
    this.require(values.includes(value as string), [key], code, values.map((each) => `"${each}"`).join(' or '));
  }

  time(path: FieldPath) {
    const value = this.at(path);
    const wanted = 'a date and time with a zone, such as 2026-10-01T09:00:00Z';
    this.require(isText(value) && Boolean(parseTimestamp(value)), path, 'expected_datetime_with_offset', wanted);
  }

  event(path: FieldPath, needsTime: boolean) {
    if (!this.mapping(path, 'by')) return;
    const actor = this.at([...path, 'by']);
    const code = isText(actor) ? 'invalid_actor_convention' : 'required_actor';
    this.require(
      isText(actor) && ACTOR.test(actor),
      [...path, 'by'],
      code,
      'human:NAME, process:NAME or PRODUCER/VERSION, with no spaces',
    );
    if (needsTime || this.has([...path, 'at'])) this.time([...path, 'at']);
  }

  sources() {
    const value = this.at(['sources']);
    const list = Array.isArray(value) ? value : [];
    this.require(list.length > 0, ['sources'], 'required_nonempty_list', 'a list of at least one source');
    const ids = new Set<unknown>();
    for (const index of list.keys()) {
      const field = (key: string) => ['sources', index, key];
      if (!this.mapping(['sources', index], 'resource')) continue;
      this.text(field('resource'));
      ['id', 'title', 'author'].map(field).filter(this.has).forEach(this.text);
      const id = this.at(field('id'));
      this.require(!isText(id) || !ids.has(id), field('id'), 'duplicate_source_id', 'different from the ids before it');
      ids.add(id);
      if (this.has(field('last_modified'))) this.time(field('last_modified'));
    }
  }
}

function checkFields(matter: FrontMatter): PageIssue[] {
  const check = new FieldChecks(matter);
  for (const key of ['type', 'title', 'description']) check.text([key]);
  check.oneOf('status', STATUSES);
  check.oneOf('knowledge_use', ['maintained-reference', 'promotion-candidate']);
  if (check.has(['agentops_profile'])) check.oneOf('agentops_profile', [PROFILE]);
  if (check.has(['okf_version'])) check.oneOf('okf_version', [OKF_VERSION]);
  check.sources();
  if (check.has(['generated'])) check.event(['generated'], false);
  const { verified } = matter.fields;
  if (Array.isArray(verified)) for (const index of verified.keys()) check.event(['verified', index], true);
  else if (isObject(verified)) check.event(['verified'], true);
  else
    check.require(
      verified === undefined,
      ['verified'],
      'expected_mapping_or_list',
      'a mapping with by and at, or a list of them',
    );
  if (check.has(['stale_after'])) check.time(['stale_after']);
  for (const key of SECTIONS) if (check.has([key])) check.text([key]);
  return check.issues;
}

export const pageIssue = (code: string, message: string): PageCheck => ({
  issues: [{ field: 'page', code, message, line: 1, column: 1 }],
});

/** A page's text with LF line endings and no byte order mark. Throws if it is not UTF-8. */
export const pageText = (bytes: Uint8Array) =>
  new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');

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
  let text;
  try {
    text = pageText(bytes);
  } catch {
    return pageIssue('invalid_utf8', 'The page is not UTF-8. Save it again in that encoding.');
  }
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
