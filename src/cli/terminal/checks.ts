import { groupBy } from '../../lib/collections.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { CAUSES } from '../../lib/rules/causes.ts';
import { isFailed, ownHint, type Check } from '../../lib/rules/check.ts';
import { amount, errorMessage } from '../../lib/wording.ts';
import { Page } from './page.ts';
import { toStderr } from './streams.ts';

function placeOf({ file, path, line, column }: Check): string {
  if (path !== undefined) return path;
  return [file, line, column].filter((part) => part !== undefined).join(':');
}

function addCheck(page: Page, check: Check, next: Check | undefined) {
  const { red, yellow, bold } = page.colors;
  const [mark, paint] = isFailed(check) ? ['x', red] : ['?', yellow];
  const place = placeOf(check);
  if (place) page.line(`  ${mark} ${check.rule}  `, place, bold, paint);
  else page.line(`  ${mark} `, check.rule, paint, paint);
  page.line('    ', check.message);
  const fields = {
    at: check.pointer || undefined,
    expected: check.expected,
    found: check.found,
    cause: check.cause && CAUSES[check.cause].title,
    // A run of checks with one fix states it once, at its end.
    next: next && ownHint(check) === ownHint(next) ? undefined : ownHint(check),
  };
  for (const [label, text] of Object.entries(fields)) page.field(label, text, '    ');
}

export function addChecks(page: Page, checks: readonly Check[], mostPerRule = Infinity) {
  for (const [rule, group] of groupBy(checks, (check) => check.rule)) {
    const shown = group.slice(0, mostPerRule);
    shown.forEach((check, index) => addCheck(page, check, shown[index + 1]));
    const rest = group.length - shown.length;
    if (rest > 0) page.line('  ', `And ${amount(rest)} more under ${rule}. --json lists them all.`, page.colors.dim);
  }
}

export function printError(error: unknown) {
  const page = new Page({ stream: process.stderr });
  page.line('error: ', errorMessage(error), String, page.colors.red);
  if (error instanceof EvidenceError) {
    addChecks(page, error.checks);
    if (error.hint) page.line('hint: ', error.hint, String, page.colors.cyan);
    page.learnMore([error.code]);
  }
  toStderr(page.toString());
}
