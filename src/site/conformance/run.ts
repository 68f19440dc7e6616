// The reference runner, shared by the page and the tests. It reads only the public report.
import { isFailed, worstStatus } from '../../lib/rules/check.ts';
import { toReport, type Report } from '../../lib/report/report.ts';
import { requestOf, scenarioSchema } from '../../lib/inputs/scenario.ts';
import { verify } from '../../lib/verify.ts';
import { errorMessage } from '../../lib/wording.ts';
import type { Expectation, Vector } from './format.ts';

export interface Mismatch {
  field: keyof Expectation | 'error';
  expected: string;
  actual: string;
}

type Value = string | number | undefined;
type Values = Value | Value[];

const distinct = (values: Value[]) => [...new Set(values)];
const inWords = (values: Values) =>
  [values]
    .flat()
    .map((value) => String(value ?? 'none'))
    .sort()
    .join(', ') || 'none';
const comparable = (values: Values) => JSON.stringify([values].flat().sort());

function mismatchesIn(report: Report, { rule, must }: Vector): Mismatch[] {
  const checks = report.checks.filter((check) => check.rule === rule);
  const failures = checks.filter(isFailed);
  const ofFailures = (field: 'cause' | 'pointer' | 'line') => distinct(failures.map((check) => check[field]));
  const comparisons: [keyof Expectation, expected: Values, actual: Values][] = [
    ['outcome', must.outcome, report.outcome],
    ['status', must.status, checks.length > 0 ? worstStatus(checks) : 'none'],
    ['failed', must.failed, distinct(report.checks.filter(isFailed).map((check) => check.rule))],
    ['cause', [must.cause], failures.length > 0 ? ofFailures('cause') : undefined],
    ['paths', must.paths, failures.map((check) => check.path)],
    ['pointer', must.pointer, ofFailures('pointer')],
    ['line', must.line, ofFailures('line')],
    ['verdicts', must.verdicts, report.verdicts.map((verdict) => verdict.result)],
  ];
  return comparisons.flatMap(([field, expected, actual]) =>
    expected !== undefined && comparable(expected) !== comparable(actual)
      ? [{ field, expected: inWords(expected), actual: inWords(actual) }]
      : [],
  );
}

/** Empty where the engine conforms. */
export async function runVector(vector: Vector): Promise<Mismatch[]> {
  try {
    return mismatchesIn(toReport(await verify(requestOf(scenarioSchema.parse(vector)))), vector);
  } catch (error) {
    return [{ field: 'error', expected: 'a report', actual: errorMessage(error) }];
  }
}
