// Turns a verification's summary into what the page's main thread gets, with its long lists left in the worker.
import { differenceOf } from '../../lib/report/agreement.ts';
import { historyRows } from '../../lib/report/history.ts';
import { strayInputs } from '../../lib/report/lead.ts';
import { linkTo } from '../../lib/report/share-url.ts';
import { summarisedVerdict } from '../../lib/report/standing-record.ts';
import { summarise } from '../../lib/report/summary.ts';
import type { InputRecord, Verification } from '../../lib/report/verification.ts';
import { isIn, type Check } from '../../lib/rules/check.ts';
import type { Input } from '../../lib/sources/input.ts';
import { detailOf, lineList, manifestView } from './detail.ts';
import { clipped, type Lists } from './lists.ts';

const MOST_OTHER_MANIFESTS = 5;

export function overviewOf(verification: Verification, lists: Lists, idOf: (input: Input) => number, site: string) {
  const { checks, inputs, verdicts, manifests, otherManifests, subject } = verification;
  const { lines, files, problems, differences, notChecked, otherFiles, histories, ...summary } =
    summarise(verification);
  const list = (items: Check[], group?: (check: Check) => string, pageSize?: number) =>
    lists.add(items, {
      text: (check) => [check.path, check.file, check.rule, check.cause, check.message].join(' '),
      group,
      pageSize,
    });
  const shown = summarisedVerdict(verification);
  const detail = detailOf(verification, lists);
  const unshown = [...(verdicts.length > 0 ? [] : manifests), ...otherManifests].filter(
    (record) => record.file !== detail?.manifest?.file,
  );
  const trees = inputs.filter(
    ({ input, role }) => !subject && (role === 'tree' || verification.subjectCandidates.includes(input.name)),
  );
  // The summary already asks for a part that was not supplied.
  const onlyAsksForPart = (check: Check) =>
    isIn(check, 'part') || (isIn(check, 'subject') && !subject && trees.length === 0);
  const coverage = checks.find((check) => check.rule === 'subject.coverage');
  const hasAdvice = !notChecked.every(onlyAsksForPart);
  const isCalm = summary.notes.length === 0 && (summary.caveat !== undefined || !hasAdvice);
  const idsOf = (records: InputRecord[]) => records.map(({ input }) => idOf(input));
  return {
    ...summary,
    lines: lineList(lines, lists),
    /** Evidence that only lacks a part is the commonest result, and no cause for alarm. */
    look: summary.status === 'INCOMPLETE' && isCalm ? ('fair' as const) : summary.tone,
    /** A link that names the verdict and holds nothing. */
    pinLink: shown?.intact ? linkTo(site, { pin: shown.id }) : undefined,
    roles: new Map(
      inputs.map(({ input, ...role }) => [
        idOf(input),
        { ...role, size: input.type === 'file' ? input.bytes.size : undefined },
      ]),
    ),
    problems: list(problems),
    differences: list(differences, (check) => differenceOf(check) ?? ''),
    /** The first check on the changed paths. */
    coverage: coverage && clipped(coverage),
    notChecked: list(notChecked),
    /** Something that was not checked needs more than adding the part that the summary asks for. */
    hasAdvice,
    /** The items that could be the subject, while none is. */
    subjectChoices: idsOf(trees),
    strayItems: idsOf(strayInputs(verification)),
    /** The verdict is signed, and no list says by whom. */
    hasUnknownKey:
      !checks.some(({ rule }) => rule === 'signature.signer') &&
      Boolean(shown?.signatures.some(({ status }) => status === 'valid')),
    otherFiles: list(otherFiles),
    checks: list(checks, (check) => check.status, 50),
    selectedCount: verdicts.filter((record) => record.selected).length,
    history: lists.add(historyRows(histories)),
    ledgers: verification.ledgers.map(({ input, records, tip, recent, broken }, index) => ({
      index,
      name: input.name,
      records,
      tip,
      brokenAt: broken?.line,
      recentNodes: [...new Set(recent.toReversed().flatMap((record) => [record.to_id, record.from_id]))],
    })),
    detail,
    otherManifests: unshown.slice(0, MOST_OTHER_MANIFESTS).flatMap((record) => manifestView(record, lists) ?? []),
  };
}

export type Overview = ReturnType<typeof overviewOf>;
