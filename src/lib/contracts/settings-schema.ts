import * as z from 'zod';
import { pathFault } from '../paths.ts';
import { nonEmpty } from './fields.ts';
import { normalPattern, patternFault } from './glob.ts';

export const PRESET_NAMES = ['claude', 'codex', 'gemini'] as const;
export const ROLES = ['plan', 'implement', 'validate', 'helper'] as const;
export type Role = (typeof ROLES)[number];

export const DEFAULTS = { checkTimeout: 600, agentTimeout: 3600, repairRounds: 2 } as const;
/** A timer holds 2^31 milliseconds. */
const MOST_SECONDS = 2_000_000;

// Each constraint's message is what was expected, which the reader puts in a sentence.
const COMMAND = 'a program and its arguments as a list, such as ["npm", "test"]';
const text = z.string('text in quotes').regex(/^[^\0]*$/, 'text with no NUL character');
const command = z
  .array(text, COMMAND)
  .min(1, COMMAND)
  .refine(([program]) => program !== '', COMMAND);

const SECONDS = `a number of seconds above 0, and at most ${MOST_SECONDS}`;
const seconds = z.number(SECONDS).positive(SECONDS).max(MOST_SECONDS, SECONDS);

const PATH = 'a path from the project’s top, with / between its parts, such as "src/app"';
const path = z
  .string(PATH)
  .overwrite(normalPattern)
  .refine((normal) => !pathFault(normal) && !normal.startsWith('!'), PATH);
const pattern = z
  .string(PATH)
  .overwrite(normalPattern)
  .superRefine((normal, context) => {
    const fault = patternFault(normal);
    if (fault) context.addIssue(`${PATH}, or a pattern. This one ${fault}`);
  });
const patterns = z.array(pattern, 'a list of paths and patterns, such as ["src", "*.md"]');

const FOLDER = 'a folder’s path from the project’s top, with / between its parts, such as "web"';
const folder = z
  .string(FOLDER)
  .overwrite((written) => written.replace(/(?<=.)\/$/, '').replace(/^(\.\/)+/, ''))
  .refine((normal) => !pathFault(normal), FOLDER);

const VARIABLES = 'names with their values in quotes, such as { "TZ": "UTC" }';
const variables = z.record(z.string().regex(/^[^=\0]+$/, VARIABLES), text, VARIABLES);

const check = z.strictObject(
  {
    id: z.string('a name, such as "test"').regex(/\S/, 'a name, such as "test"').describe('The check’s own name.'),
    run: command.describe(
      'The program and its arguments. No shell reads them. `{report}` stands for a new file to write a report to.',
    ),
    cwd: folder.optional().describe('The folder that it runs in. By default, the project’s top.'),
    env: variables.optional().describe('Variables to set for it. It gets `CI=true` unless this says otherwise.'),
    paths: patterns.optional().describe('The check runs when a changed path matches one. With none it always runs.'),
    tests: patterns
      .optional()
      .describe('Its test files, in place of the usual names. An empty list says that it runs no tests.'),
    report: patterns
      .optional()
      .describe('The JUnit XML or Jest JSON files that it writes, for a runner that cannot be given `{report}`.'),
    timeout: seconds.default(DEFAULTS.checkTimeout).describe('The seconds after which it is stopped, and has failed.'),
    blocking: z.boolean('true or false').default(true).describe('Whether its failure fails the change.'),
    tier: z
      .enum(['fast', 'full'], '"fast" or "full"')
      .default('fast')
      .describe('A `full` check runs only under `gate check --full`.'),
  },
  'a check, such as { "id": "test", "run": ["npm", "test"] }',
);

const PRESETS = PRESET_NAMES.map((name) => `"${name}"`).join(', ');
const AGENT = `${PRESETS}, a preset with a model such as { "preset": "codex", "model": "NAME" }, or a program and its arguments as a list, such as ["sh", "judge.sh"]`;
const MODEL = 'a model’s name as its program takes it';
const presetWithModel = z.strictObject({
  preset: z.enum(PRESET_NAMES, `one of ${PRESETS}`).describe('The program.'),
  model: z
    .string(MODEL)
    .regex(/^[^\s\0-][^\0]*$/, MODEL)
    .optional()
    .describe('The model to ask it for. By default, the program’s own choice.'),
});
const agent = z.union([z.enum(PRESET_NAMES), presetWithModel, command], AGENT).optional();

const agentsSchema = z.strictObject(
  {
    implement: agent.describe('Makes and repairs the change. Only `run` needs it.'),
    validate: agent.describe('Judges the change.'),
    second: agent.describe('Judges the change again once `validate` has passed it. The worse result counts.'),
    plan: agent.describe('Proposes criteria for an intent that has none. By default, the `validate` program.'),
    helper: agent.describe('Advises once when a run stalls. By default, the `validate` program.'),
  },
  'a program for each role, such as { "implement": "claude", "validate": "codex" }',
);

const SETUP_ENTRY = 'a command such as ["make", "deps"], or an install such as { "run": ["npm", "ci"], "once": true }';
const setupStep = z.strictObject(
  {
    run: command.describe('The program and its arguments. No shell reads them.'),
    once: z
      .boolean('true or false')
      .optional()
      .describe('Whether it is skipped while the packages that it installed are kept.'),
  },
  SETUP_ENTRY,
);
const setupEntry = z.union([command, setupStep], SETUP_ENTRY);
export type SetupEntry = z.infer<typeof setupEntry>;

export const setupCommandOf = (entry: SetupEntry) => (Array.isArray(entry) ? entry : entry.run);
export const isOnce = (entry: SetupEntry) => !Array.isArray(entry) && entry.once === true;

const SETUP = 'a list of commands, such as [["npm", "ci"]], or false';
const ROUNDS = 'a whole number, 0 or more';
const BOTS = 'names with their paths, such as { "dependabot[bot]": ["package-lock.json"] }';
const SITE = 'an address that starts with https:// or http://';

/**
 * The shape of `ao-evidence.json`.
 *
 * @example
 * ```ts
 * import { settingsSchema } from 'agentops-evidence';
 *
 * const { repair_rounds } = settingsSchema.parse({ checks: [{ id: 'test', run: ['npm', 'test'] }] });
 * ```
 */
export const settingsSchema = z
  .strictObject(
    {
      $schema: z.string('an address').optional().describe('Where an editor finds this schema.'),
      setup: z
        .union([z.array(setupEntry), z.literal(false)], SETUP)
        .optional()
        .describe('The commands that prepare the clean checkout, or `false` to run the checks in place.'),
      checks: z.array(check, 'a list of checks').default([]).describe('The programs that test a change.'),
      agents: agentsSchema.default({}).describe('For each role, a preset, or a program and its arguments.'),
      judge: z
        .enum(['none', 'author', 'ci'], '"none", "author" or "ci"')
        .default('author')
        .describe('Who makes the verdict: nobody, so that the tests alone decide; each change’s author; or CI.'),
      repair_rounds: z
        .int(ROUNDS)
        .min(0, ROUNDS)
        .default(DEFAULTS.repairRounds)
        .describe('How many repairs `run` may launch for one intent, over all invocations.'),
      agent_timeout: seconds.default(DEFAULTS.agentTimeout).describe('The seconds after which an agent is stopped.'),
      signers: z
        .union([path, z.literal(false)], 'the path of an allowed-signers file, or false')
        .optional()
        .describe('The allowed-signers file that `gate pr` holds verdicts to, or `false` to accept unsigned ones.'),
      waivers: path
        .optional()
        .describe('The allowed-signers file of those who may let a change through `gate pr` with no PASS.'),
      exempt: patterns.default([]).describe('Paths whose changes need no verdict.'),
      bots: z
        .record(z.string().regex(/\S/, BOTS), patterns, BOTS)
        .optional()
        .describe('For an author’s name, the paths that need no verdict in that author’s own pull requests.'),
      site: z
        .url({ protocol: /^https?$/, error: SITE })
        .optional()
        .describe('The address of the site that review links open.'),
      exclude: patterns.default([]).describe('Where there is no Git, the paths that are no part of the project.'),
      memory: nonEmpty.optional().describe('A folder of topic pages to recall for the planner and the implementer.'),
      ledger: nonEmpty.optional().describe('A provenance ledger in which each stored verdict is recorded.'),
    },
    'an object, in { and }',
  )
  .describe('A project’s checks and agents, and what its gate accepts.');

export type Settings = z.output<typeof settingsSchema>;
export type CheckSetting = Settings['checks'][number];
/** A key of `agents`: a role, or `second` for the second validator. */
export type AgentKey = keyof Settings['agents'];
export type AgentSetting = NonNullable<Settings['agents'][AgentKey]>;

/** The keys that each kind of object may have, by the key that holds it. */
export const KNOWN_KEYS: Partial<Record<string, string[]>> = {
  '': Object.keys(settingsSchema.shape).filter((key) => key !== '$schema'),
  setup: Object.keys(setupStep.shape),
  checks: Object.keys(check.shape),
  agents: Object.keys(agentsSchema.shape),
  ...Object.fromEntries(Object.keys(agentsSchema.shape).map((key) => [key, Object.keys(presetWithModel.shape)])),
};
