// What an agent is told, and what it may answer.
import * as z from 'zod';
import { digest, nonEmpty, RESULTS } from './fields.ts';
import { verdictSchema } from './verdict-schema.ts';
import { warningSchema } from './warning-schema.ts';

const briefCriterion = z.object({
  id: nonEmpty.describe('Its name in the intent, such as `AC-1`, or `L` and its line number if it has none.'),
  text: z.string().describe('Its whole text.'),
});

export const briefCheck = z.object({
  id: nonEmpty.describe('Its name in the settings.'),
  command: z.array(z.string()).describe('The program and its arguments.'),
  exit_code: z.int().nullable().describe('Its exit code, or null if it was stopped or a signal ended it.'),
  timed_out: z.boolean().describe('Whether it ran past its time limit.'),
  blocking: z.boolean().describe('Whether its failure fails the change.'),
  reference: nonEmpty.describe(
    'How to cite it in `evidence_refs`. A passed criterion may cite only a check that passed.',
  ),
  log: z.string().describe('The path of a file that holds its output.'),
  tests: z.array(z.string()).optional().describe('For a test check: what the old and the new tests showed, in words.'),
});

const earlierFinding = verdictSchema.shape.findings.element.extend({
  verdict: digest.describe('The verdict that it is from.'),
  same_files: z.boolean().describe('Whether that verdict was about these same files.'),
});

const recalledPage = z.object({
  title: z.string().describe('The page’s title. Its other fields are those that `memory recall --json` prints.'),
});

export const briefSchema = z
  .object({
    criteria: z.array(briefCriterion).describe('The intent’s criteria.'),
    write_scope: z.array(nonEmpty).nullable().describe('The paths and patterns that may change, or null if any may.'),
    tests_that_may_change: z.array(nonEmpty).describe('The paths and patterns that the intent lists as such.'),
    changed_paths: z.array(nonEmpty).describe('The change so far, from the project’s top.'),
    diff: z.string().describe('The path of a file that holds the change as a patch. Without Git it lists the paths.'),
    checks: z
      .array(briefCheck.partial({ exit_code: true, timed_out: true, blocking: true, reference: true, log: true }))
      .describe(
        'The checks that ran on these files. Before any has run, the implementer gets each one’s `id` and `command`.',
      ),
    warnings: z.array(warningSchema).describe('What a careful reviewer would look at twice.'),
    earlier_findings: z
      .array(earlierFinding)
      .optional()
      .describe('For a validator: what earlier validators held against this work.'),
    findings: verdictSchema.shape.findings.optional().describe('For a repair and for the helper: what is wrong.'),
    advice: nonEmpty.optional().describe('For the repair after a stall: what the helper advised.'),
    stall: nonEmpty.optional().describe('For the helper: why the run has stalled.'),
    note: nonEmpty.optional().describe('For the validator: what is known of the write scope.'),
    memory: z.array(recalledPage).optional().describe('For the planner and the implementer: recalled topic pages.'),
  })
  .describe('The file that `AO_BRIEF` names.');

export type Brief = z.infer<typeof briefSchema>;
export type BriefCheck = z.infer<typeof briefCheck>;

// Models often write null for an optional field, or leave out an empty list. Neither can raise a result.
const result = z.enum(RESULTS);
const references = z.array(z.string()).nullish();

export const judgedCriterion = z.object({
  id: nonEmpty.describe('Its name in the intent.'),
  result: result.describe('What the validator found.'),
  evidence_refs: references.describe(
    'What shows it, such as `src/a.ts:12` or a check’s `reference`. A PASS needs one that exists.',
  ),
  reason: z.string().nullish().describe('Why the result follows.'),
});

export const reportedFinding = z.object({
  id: nonEmpty.describe('A name for the defect.'),
  summary: nonEmpty.describe('The defect in words that are enough to repair it.'),
  evidence_refs: references.describe('What shows the defect.'),
  class: z
    .string()
    .nullish()
    .describe('The kind of defect in a few words, by which `memory mine` finds those that recur.'),
});

export const ANSWER_SCHEMAS = {
  validate: z
    .object({
      verdict: result.describe('The result for the whole change.'),
      criteria: z.array(judgedCriterion).nullish().describe('Each of the intent’s criteria. A PASS needs them all.'),
      findings: z.array(reportedFinding).nullish().describe('The defects that were found.'),
      not_checked: references.describe('What the intent asks for and the validator could not verify.'),
    })
    .describe('A validator’s answer. Any other field is ignored.'),
  implement: z
    .object({
      refused: z.string().nullish().describe('Why the implementer will not do the work. It ends the run.'),
      stalled: z.string().nullish().describe('The one thing that the implementer needs to know to go on.'),
    })
    .describe('An implementer’s answer. When the work is done it need give none.'),
  helper: z
    .object({ advice: z.string().nullable().describe('A different approach for the next repair, or null.') })
    .describe('A helper’s answer.'),
  plan: z
    .object({ intent: nonEmpty.describe('The whole intent as Markdown, with criteria.') })
    .describe('A planner’s answer.'),
};

export type ValidatorAnswer = z.infer<typeof ANSWER_SCHEMAS.validate>;
