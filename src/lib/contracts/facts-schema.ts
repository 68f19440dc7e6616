import * as z from 'zod';
import { digest, nonEmpty, RESULTS } from './fields.ts';
import { receiptSchema } from './receipt-schema.ts';

const total = z.int().min(0, 'a count');
const path = nonEmpty.describe('From the project’s top.');
const checkId = nonEmpty.describe('Its name in the settings.');
const { command, exit_code, signal, timed_out } = receiptSchema.shape;

const file = z.strictObject({
  path,
  change: z.enum(['added', 'modified', 'deleted']).describe('What happened to it.'),
  kind: z.enum(['code', 'test', 'exempt']).describe('A `test` is a test check’s file, even if it is exempt.'),
  listed: z.boolean().describe('Whether the intent lists it under "Tests that may change".'),
  added: total.nullable().describe('The lines added. Null for a binary or huge file, and where there is no Git.'),
  removed: total.nullable().describe('The lines removed, or null likewise.'),
});

const counts = z.strictObject({
  passed: total.describe('The tests that passed.'),
  failed: total.describe('The tests that failed, or could not be loaded.'),
  skipped: total.describe('The tests that did not run, or whose result decides nothing.'),
});

const skippedCheck = z.strictObject({
  id: checkId,
  blocking: z.boolean().describe('Whether its failure would have failed the change.'),
  matches_no_file: z.boolean().describe('Whether its `paths` match no file of the project, so that it never runs.'),
});

const validator = z.strictObject({
  context_id: nonEmpty.describe('The context that it was launched as.'),
  program: nonEmpty.describe('A preset’s name, or the names of a program and its script.'),
  model: nonEmpty.nullable().describe('As the program reported it, else as the settings name it, else null.'),
});

const earlierDoubt = z.strictObject({
  verdict: digest.describe('Its digest.'),
  result: z.enum(RESULTS).describe('What the validator answered.'),
  same_files: z.boolean().describe('Whether it is about the same manifest.'),
  same_intent: z.boolean().describe('Whether it is about the same intent.'),
});

const name = z.string().describe('As the runner gave it, cut to 300 characters.');

const brokenTest = z.strictObject({
  name,
  result: z.enum(['failed', 'gone']).describe('Whether it failed, or was skipped or did not run.'),
  failed_on_base: z.boolean().describe('Whether it failed on the base too.'),
});

const someTests = <Test extends z.ZodType>(test: Test) =>
  z.strictObject({ total: total.describe('How many there are.'), first: z.array(test).describe('The first 50.') });

/** The second version only adds fields, which `added` leaves out of the first. */
function factsSchemaOf(version: 'ao-evidence-facts.v1' | 'ao-evidence-facts.v2') {
  const added = <Shape extends z.ZodRawShape>(shape: Shape) =>
    (version.endsWith('v1') ? {} : z.object(shape).partial().shape) as {
      [Key in keyof Shape]: z.ZodOptional<Shape[Key]>;
    };

  const run = z.strictObject({
    setup_failed: z.boolean().describe('Whether `setup` failed, so that the check never ran. The ending is then its.'),
    exit_code,
    signal,
    timed_out: timed_out.describe('Whether it was stopped for running past its time limit.'),
    altered: z.boolean().describe('Whether it changed a file that Git does not ignore.'),
    counts: counts.nullable().describe('From its report, or else from the summary that it printed. Null with neither.'),
    ...added({
      missed_threshold: z.literal(true).describe('Its output says that a coverage threshold was missed.'),
      found_no_test: z.literal(true).describe('Its output says that it found no test.'),
      report_fault: nonEmpty.describe('Why the report that it was to write could not be used.'),
    }),
  });
  const putBack = z.array(path).describe('The test files and runner’s settings that were put back, or removed.');

  const furtherRuns = z.strictObject({
    put_back: putBack,
    base: run.describe('The run on the base.'),
    old_tests: run.nullable().describe('The old tests on the new code. Null where the head’s own run stands for it.'),
    old_code: run.nullable().describe('The new tests on the old code. Null unless both tests and code changed.'),
    ...added({
      unlisted_tests: z
        .strictObject({
          put_back: putBack,
          run: run.nullable().describe('Null where nothing was put back, and the head’s own run stands for it.'),
          settings_listed: z.boolean().describe('Whether the intent lists a runner’s settings that changed.'),
        })
        .describe('The old tests that the intent does not list, where the others did not hold.'),
      partial_runs: z
        .array(
          z.strictObject({
            put_back: putBack,
            lost_lines: z.boolean().describe('Whether the change took a line from those files.'),
            run: run.describe('The run with only those files put back.'),
          }),
        )
        .describe(
          'Where a missed coverage threshold stopped the old tests’ run: further runs that have the new tests.',
        ),
      flaky: z.literal(true).describe('The old tests held only when their run was repeated.'),
      broken: someTests(brokenTest).describe(
        'The old tests that no longer pass or, where the head failed, its failures.',
      ),
      new_failing: someTests(name).describe('The new tests that fail on the old code.'),
    }),
  });

  const check = z.strictObject({
    id: checkId,
    command,
    cwd: path.describe('Where it ran, from the project’s top, which is `.`.'),
    env: z.record(z.string(), digest).describe('The variables of its `env`, each with the SHA-256 of its value.'),
    blocking: z.boolean().describe('Whether its failure fails the change.'),
    receipt: digest.nullable().describe('The SHA-256 of its receipt. Null if the files had been altered.'),
    head: run.describe('Its run on the change.'),
    tests: furtherRuns
      .nullable()
      .describe('Its further runs in the clean checkout, if it is a test check or it failed.'),
    ...added({ given: furtherRuns.describe('The same as `tests`, against the base with the `given_tests`.') }),
  });

  return z
    .strictObject({
      schema_version: z.literal(version).describe('Names the format, which is this project’s own.'),
      acceptance_digest: digest.describe('The intent that the change was measured against.'),
      subject_manifest_digest: digest.describe('The manifest of the files that were measured.'),
      place: z.enum(['clean-checkout', 'in-place']).describe('Where the checks ran.'),
      files: z
        .array(file)
        .describe('The changed files, in path order. Of over 20,000, the tests and the first others.'),
      ...added({
        tested_in_ci: z.literal(true).describe('The runs were made by `ao-evidence test`, in a job of its own.'),
      }),
      files_left_out: total.describe('How many changed files that list leaves out.'),
      given_tests: z
        .array(path)
        .describe(
          'Test files that differed from the base before `run` launched an agent, and that the agent is held to.',
        ),
      checks: z.array(check).describe('The checks that ran.'),
      skipped_checks: z.array(skippedCheck).describe('The `fast` checks that the changed paths did not select.'),
      validators: z.array(validator).describe('The validators that were launched, in order.'),
      references_not_found: z.array(nonEmpty).describe('What a validator cited that does not exist.'),
      judge_files_changed: z.array(path).describe('The changed files that a validator’s command names.'),
      earlier_doubts: z.array(earlierDoubt).describe('The validators’ FAILs and NOT_PROVENs that the verdict cites.'),
    })
    .describe('What the runtime measured about one change. No model wrote any of it.');
}

export const factsSchema = factsSchemaOf('ao-evidence-facts.v2');

let firstSchema: typeof factsSchema | undefined;
/** It is built only when released facts are read, which spares most commands the time. */
export const firstFactsSchema = () => (firstSchema ??= factsSchemaOf('ao-evidence-facts.v1'));

export type Facts = z.infer<typeof factsSchema>;
export type FileFacts = Facts['files'][number];
export type CheckFactsEntry = Facts['checks'][number];
export type RunFacts = CheckFactsEntry['head'];
/** One check's runs besides the head's. */
export type FurtherRuns = NonNullable<CheckFactsEntry['tests']>;
