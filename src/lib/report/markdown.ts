import { CAUSES } from '../rules/causes.ts';
import type { Check } from '../rules/check.ts';
import { ruleAddress } from '../rules/table.ts';
import { count, shortDigest } from '../wording.ts';
import { describeSize, type ChangedFile } from './changed-files.ts';
import { leftOutNote } from './evidence-files.ts';
import { carriedDecisions, describeDecision, mentionText, onSite, type Mention } from './decisions.ts';
import { forgeAddress, type Forge } from './forge.ts';
import type { HistoryEntry } from './history.ts';
import { code, codeBlock, decisionLink, link, prose, sentence, type SiteRecords } from './markdown-text.ts';
import { LINK_LENGTHS, longLinkNote } from './share-url.ts';
import { summarisedVerdict } from './standing-record.ts';
import { headlineText } from './statuses.ts';
import { LIMITS_PAGE, MARK_SYMBOLS, warningText, type ShownReference, type SummaryLine } from './summary-line.ts';
import { summarise, type Summary } from './summary.ts';
import type { Verification } from './verification.ts';
import { entryAddress, explainCommand } from '../rules/entries.ts';

const MOST_LISTED = 10;
const MOST_LINES = 30;

/** Where links may lead. */
interface LinkTargets extends SiteRecords {
  forge?: Forge;
}

/** A line for each of the first items, and one that counts the rest. */
function firstLines<Item>(items: readonly Item[], show: (item: Item, next?: Item) => string, most = MOST_LISTED) {
  const shown = items.slice(0, most);
  const rest = items.length > most ? [`And ${count(items.length - most, 'other')}.`] : [];
  return [...shown.map((item, index) => show(item, shown[index + 1])), ...rest];
}

const list = (lines: string[]) => lines.map((line) => `- ${line.replaceAll('\n', '\n  ')}`).join('\n');

const titled = (title: string, lines: string[]) => lines.length > 0 && `**${title}**\n\n${list(lines)}`;

function showReference({ text, location, isMissing }: ShownReference, { forge }: LinkTargets): string {
  if (isMissing) return `${code(text)} (not found)`;
  return forge && location && !location.isDeleted ? link(code(text), forgeAddress(forge, location)) : code(text);
}

function showLine(
  { mark, label, text, note = '', references = [], verbatim }: SummaryLine,
  targets: LinkTargets,
): string {
  const first = [MARK_SYMBOLS[mark], code(label), prose(text, targets)].join(' ').trimEnd();
  const cited = references.map((reference) => showReference(reference, targets)).join(' · ');
  // The arrow keeps a reason from starting a list or a heading of its own.
  const second = [prose(note, targets), cited].filter(Boolean).join(' ');
  return first + (second && `\\\n↳ ${second}`) + (verbatim ? `\n${codeBlock(verbatim)}` : '');
}

function showFile(file: ChangedFile, { forge }: LinkTargets): string {
  const { path, change, kind = 'code' } = file;
  const name = forge && change !== 'deleted' ? link(code(path), forgeAddress(forge, { path })) : code(path);
  return `${name} ${describeSize(file)}${kind === 'code' ? '' : ` (${kind})`}`;
}

function showCheck({ rule, file, path, cause, message, hint }: Check, next: Check | undefined, { site }: LinkTargets) {
  const name = site ? link(code(rule), onSite(site, ruleAddress(rule))) : code(rule);
  const place = path ?? file;
  const parts = [
    sentence(message),
    cause && `Cause: ${CAUSES[cause].title}.`,
    hint && hint !== next?.hint && sentence(hint),
  ];
  return `${name}${place === undefined ? '' : ` ${code(place)}`}: ${parts.filter(Boolean).join(' ')}`;
}

function showEntry({ result, digest, file, time, labels }: HistoryEntry): string {
  return [`${result ?? 'Not intact'} ${code(digest ? shortDigest(digest) : file)}`, time, ...labels]
    .filter(Boolean)
    .join(', ');
}

function showDecision(mention: Mention, targets: LinkTargets): string | string[] {
  const known = describeDecision(targets.decisions ?? [], mention);
  const name = decisionLink(mention, targets) ?? code(mentionText(mention));
  return known ? `${name} ${prose(`${known.title} (${known.status})`)}` : [];
}

function showWarnings({ warnings }: Summary): string {
  const lines = firstLines(warnings, (warning) => `⚠ **Warning:** ${sentence(warningText(warning))}`, MOST_LINES);
  return lines.map((line) => `> ${line}`).join('\n>\n');
}

function showReviewLink(address: string): string[] {
  const note = longLinkNote(address);
  const offer = 'The page that `--html` writes shows the same, and needs no link.';
  if (address.length > LINK_LENGTHS.github) return [`${note} Copy it into a browser. ${offer}`, codeBlock(address)];
  return [link('Open the evidence', address) + (note ? ` · ${note} ${offer}` : '')];
}

/**
 * A short summary for a review comment. It has no link unless `site`, the address of a copy of this site, is given.
 * `reviewLink` follows the result. With `forge`, references and files link to that commit, if the subject matched.
 * Only the records in `decisions` are named and linked. By default those are the ones that the package was built with.
 *
 * @example
 * ```ts
 * import { toMarkdown, verify } from 'agentops-evidence';
 *
 * console.log(toMarkdown(await verify({ inputs: [] }), 'https://example.org/evidence/'));
 * ```
 */
export function toMarkdown(
  verification: Verification,
  site?: string,
  reviewLink?: string,
  forge?: Forge,
  decisions = carriedDecisions(),
): string {
  const summary = summarise(verification);
  const { title, notVerified, digests, entries } = summary;
  // In other files than the judged ones, a line's number may mean another line.
  const targets = {
    site,
    decisions,
    forge: summarisedVerdict(verification)?.manifest?.matchesSubject ? forge : undefined,
  };
  const checks = (items: readonly Check[]) => firstLines(items, (check, next) => showCheck(check, next, targets));
  const history = summary.histories.flatMap(({ entries }) => entries.toReversed());
  const limits = site && digests.length > 0 ? [link('What no verdict can show', onSite(site, LIMITS_PAGE))] : [];
  const blocks = [
    `### ${headlineText(summary)}${title ? `: ${prose(title)}` : ''}`,
    showWarnings(summary),
    sentence(summary.lead),
    ...summary.notes.map((note) => `Note: ${sentence(note)}`),
    list(firstLines(summary.lines, (line) => showLine(line, targets), MOST_LINES)),
    titled('Failed', checks([...summary.problems, ...summary.differences])),
    titled(
      'Changed files',
      firstLines(summary.files, (file) => showFile(file, targets), MOST_LINES),
    ),
    summary.facts.map(sentence).join(' · '),
    titled(
      'Decisions named',
      summary.decisions.flatMap((each) => showDecision(each, targets)),
    ),
    ...(reviewLink ? [...showReviewLink(reviewLink), leftOutNote(verification)] : []),
    titled('Not checked', checks(summary.notChecked)),
    titled('History, latest first', firstLines(history, showEntry)),
    titled('Other files', checks(summary.otherFiles)),
    notVerified.length > 0 && `**Not verified:** ${[...notVerified.map(sentence), ...limits].join(' ')}`,
    entries.length > 0 &&
      `**To learn more:** ${site ? entries.map((id) => link(code(id), onSite(site, entryAddress(id)))).join(' · ') : code(explainCommand(entries))}`,
    digests.length > 0 && `**Digests:** ${digests.map(([name, digest]) => `${name} ${code(digest)}`).join(' · ')}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
