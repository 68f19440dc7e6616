// The checks on the question as a whole: is there a verdict, is it the expected one, and do reports agree with it.
import { failed, ok, unchecked, type Check } from '../rules/check.ts';
import { uniqueBy } from '../collections.ts';
import type { RpiReport } from '../contracts/rpi-report-schema.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { Cast } from '../discover/resolve.ts';
import { sealedVerdict } from '../discover/select-verdicts.ts';
import { inFile } from '../inputs/load-files.ts';
import { looseArtefacts } from '../inputs/read-inputs.ts';
import { count, shorten } from '../wording.ts';
import { isIntact } from './inputs.ts';

function checkPresence({ verdicts, trees }: Cast): Check {
  if (verdicts.length > 0) return ok('chain.verdict', `${count(verdicts.length, 'verdict')} supplied.`);
  const where =
    trees.length > 0
      ? ' In a folder or archive, one counts at the top, or under verdicts/ or .agents/ao/verdicts/.'
      : '';
  return unchecked('chain.verdict', `No verdict was supplied.${where}`);
}

function checkExpected({ request, verdicts }: Cast): Check[] {
  if (request.expect === undefined) return [];
  const pin = request.expect.toLowerCase();
  const expected = shorten(pin, 100);
  if (verdicts.length === 0)
    return [unchecked('chain.expected', 'The expected verdict has not been supplied.', { expected })];
  const pinned = verdicts.find((each) => each.asked);
  const file = (pinned ?? (verdicts.length === 1 ? verdicts[0] : undefined))?.files[0];
  if (pinned?.reading.digest === pin && isIntact(pinned))
    return [ok('chain.expected', 'This is the expected verdict.', { file: file?.label })];
  const message = pinned
    ? 'The file that claims to be the expected verdict is not intact.'
    : `${file ? 'This is not' : 'None of the verdicts is'} the expected verdict.`;
  return [
    failed('chain.expected', message, {
      file: file?.label,
      expected,
      found: pinned ? undefined : file?.reading.stated,
    }),
  ];
}

function compareReport(report: RpiReport, verdict: Verdict): Check[] {
  const recorded = {
    status: verdict.verdict,
    acceptance_digest: verdict.acceptance_digest,
    subject_manifest_digest: verdict.subject_manifest_digest,
  };
  const problems = Object.entries(recorded).flatMap(([field, expected]) => {
    const found = report[field as keyof typeof recorded];
    // A null digest states nothing, so it contradicts nothing.
    if (found === null || found === expected) return [];
    return [
      failed('chain.report', `The report’s ${field} is not that of the verdict it names.`, {
        pointer: `/${field}`,
        expected,
        found,
      }),
    ];
  });
  return problems.length > 0 ? problems : [ok('chain.report', 'The report agrees with the verdict that it names.')];
}

function checkReports(cast: Cast): Check[] {
  return uniqueBy(looseArtefacts(cast, 'report'), (file) => file.digest).flatMap((file) => {
    const { report } = file.reading;
    if (!report) return [];
    const expected = report.verdict_digest;
    if (!expected) {
      const hint = 'A report proves nothing by itself. Leave it out to check the rest.';
      return inFile(file, [
        unchecked('chain.report', `The report says ${report.status} and names no verdict.`, { hint }),
      ]);
    }
    const named = cast.verdicts.find((each) => each.reading.digest === expected);
    const verdict = named && sealedVerdict(named);
    if (verdict) return inFile(file, compareReport(report, verdict));
    return inFile(file, [
      unchecked('chain.report', 'The verdict that the report names is not here, or is not intact.', { expected }),
    ]);
  });
}

export function checkQuestion(cast: Cast): Check[] {
  return [checkPresence(cast), ...checkExpected(cast), ...checkReports(cast)];
}
