import { CAUSES } from '../rules/causes.ts';
import { isFailed, type Check } from '../rules/check.ts';
import { uniqueBy } from '../collections.ts';
import { ruleAddress } from '../rules/table.ts';
import type { VerdictRecord, Verification } from '../verification.ts';
import { count, shorten, visibleLine } from '../wording.ts';
import { answersOf } from './answers.ts';

const MOST_LISTED = 10;

/**
 * A code span is the one place where a forge makes nothing of text: escapes do not stop mentions, issue numbers or bare
 * addresses. The fence is longer than any run of backticks inside, and the summary has no table for a `|` to break.
 */
function code(text: string): string {
  const line = visibleLine(shorten(text, 400));
  const fence = '`'.repeat(Math.max(0, ...Array.from(line.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return /^[` ]|[` ]$|^$/.test(line) ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

const PLAIN_WORDS = /^[A-Za-z0-9 ,.;:()'’“”?-]*$/;
const LINKS_ITSELF = /www\.|[0-9a-f]{7}|GH-\d|:[\w-]+:/i;

/** Our own words stay prose. What a message quotes becomes code, and so does anything else that is not plain words. */
function sentence(text: string): string {
  const parts = text.split(/("(?:[^"\\]|\\.)*")/).map((part, index) => {
    if (index % 2 === 1) return code(part.slice(1, -1));
    return PLAIN_WORDS.test(part.replace(/(?<=[a-z])_(?=[a-z])/gi, '')) && !LINKS_ITSELF.test(part)
      ? part
      : ` ${code(part.trim())} `;
  });
  // Two spans side by side would fuse their fences.
  return parts.reduce((line, part) => line + (line.endsWith('`') && part.startsWith('`') ? ' ' : '') + part).trim();
}

function section(title: string, items: string[], total = items.length): string[] {
  const rest = total > MOST_LISTED ? [`And ${count(total - MOST_LISTED, 'other')}.`] : [];
  return total > 0
    ? ['', `**${title}**`, '', ...[...items.slice(0, MOST_LISTED), ...rest].map((item) => `- ${item}`)]
    : [];
}

function checkList(title: string, checks: Check[], site?: string): string[] {
  const describe = ({ rule, file, path, cause, message }: Check) => {
    const name = site ? `[${code(rule)}](${site.replace(/\/$/, '')}${ruleAddress(rule)})` : code(rule);
    const place = path ?? file;
    return `${name}${place === undefined ? '' : ` ${code(place)}`}: ${sentence(message)}${cause ? ` Cause: ${CAUSES[cause].title}.` : ''}`;
  };
  return section(title, checks.slice(0, MOST_LISTED).map(describe), checks.length);
}

function digests({ verdict, intact }: VerdictRecord): string[] {
  if (!verdict) return [];
  const lines = [
    `Verdict ${code(verdict.artifact_digest)} (${intact ? verdict.verdict : 'as stated; not intact'})`,
    `Intent ${code(verdict.acceptance_digest)}`,
    `Manifest ${code(verdict.subject_manifest_digest)}`,
  ];
  return [lines.join('\n  - ')];
}

/** A short summary for a review comment. `site` is the address of a copy of this site, which the rules then link to. */
export function toMarkdown(verification: Verification, site?: string): string {
  const { agreement, record, limits } = answersOf(verification);
  const asked = verification.verdicts.filter((each) => each.asked).reverse();
  const open = uniqueBy(
    verification.checks.filter((check) => check.status === 'unchecked'),
    (check) => [check.rule, check.file, check.path, check.message].join(),
  );
  const lines = [
    `### AgentOps evidence: ${verification.outcome}`,
    '',
    `1. **Do the files agree?** ${agreement.headline}. ${sentence(agreement.detail)}`,
    `2. **What does the verdict record?** ${record.headline}. ${sentence(record.detail)}`,
    `3. **What can no check show?** ${limits.headline}. ${limits.detail} ${sentence(limits.coverage)}`,
    ...section('Digests', asked.flatMap(digests)),
    ...checkList('Failed', verification.checks.filter(isFailed), site),
    ...checkList('Not checked', open, site),
    ...section(
      'Left unchecked by the validator',
      (asked[0]?.intact ? (asked[0].verdict?.not_checked ?? []) : []).map(code),
    ),
  ];
  return `${lines.join('\n')}\n`;
}
