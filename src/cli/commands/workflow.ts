// The commands that set up a project and take a change to a verdict.
import { Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import type { PresetName } from '../../node/agents/preset.ts';
import {
  ANNOTATIONS_FLAG,
  baseOption,
  JSON_FLAG,
  keptOption,
  markdownOption,
  once,
  repeated,
  requestOption,
  seconds,
  siteOption,
  storeOption,
  withExample,
  type FlagsOf,
} from '../options.ts';

const EXIT_CODES = `
Exit codes:
  0  PASS
  2  the settings, the intent or the command is wrong
  4  FAIL, NOT_PROVEN, NOT_BUILT or NOT_PLANNED
  128 plus the signal that cancelled it`;

const INTENT =
  'the Markdown file that says what the change must do; - is standard input (default: the one that the change adds)';

function withWorkflowFlags<Args extends unknown[], Flags extends OptionValues>(command: Command<Args, Flags>) {
  return command
    .argument('[intent]', INTENT)
    .addOption(requestOption())
    .addOption(baseOption())
    .option('--base-manifest <file>', 'without Git: the manifest of the folder before the change', once)
    .option('--timeout <seconds>', 'stop the whole command after this long', seconds)
    .option(
      '--sign <key>',
      'sign the verdict with this SSH key (default: Git’s, if it signs commits and is listed)',
      once,
    )
    .option('--no-sign', 'do not sign with Git’s key')
    .option('--out <file>', 'write the bundle here, whatever the result, and not to .evidence/', once)
    .addOption(storeOption())
    .addOption(siteOption())
    .option(...JSON_FLAG)
    .addHelpText('after', EXIT_CODES);
}

const AGENTS: PresetName[] = ['claude', 'codex', 'gemini'];

export const initCommand = withExample(
  new Command('init')
    .description('set up a project: settings, an example intent and a gate for CI')
    .addOption(new Option('--agent <name>', 'the agent to use; by default, one on the PATH').choices(AGENTS))
    .addOption(
      new Option(
        '--judge <who>',
        'who judges a pull request; with none, the tests alone decide (default: author)',
      ).choices(['none', 'author', 'ci'] as const),
    )
    .option('--skills', 'also install an Agent Skill that finishes a change')
    .option('--action [address]', 'gate with the GitHub Action at OWNER/REPOSITORY@COMMIT, and write no copy')
    .addOption(new Option('--no-workflow', 'write no GitHub workflow, and no copy of the command').conflicts('action'))
    .addOption(
      new Option('--update', 'renew the project’s copy of the command and its workflow, or change --judge').conflicts([
        'agent',
        'skills',
        'action',
        'workflow',
      ]),
    )
    .option('-y, --yes', 'ask nothing, as in a script')
    .addHelpText('after', '\nWithout --update it overwrites nothing, so it is safe to run again.'),
  'ao-evidence init --agent codex --skills',
);
export type InitFlags = FlagsOf<typeof initCommand>;

function rounds(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 0 or more.');
}

export const runCommand = withExample(
  withWorkflowFlags(
    new Command('run')
      .description('have an agent make the change, then check, judge and repair it')
      .option(
        '--repair-rounds <n>',
        'the repairs that this intent may have in all (default: the settings’, or 2)',
        rounds,
      )
      .option('--accept-plan', 'for an intent with no criteria, accept the planner’s proposal'),
  ),
  'ao-evidence run intent.md',
);
export type RunFlags = FlagsOf<typeof runCommand>;

export const validateCommand = withExample(
  withWorkflowFlags(
    new Command('validate')
      .description('check the change that is here now, and have a fresh validator judge it')
      .option('--again', 'test and judge again, though a validator has answered for these files')
      .option('--tested <file>', 'judge by these results of `ao-evidence test`, and run nothing from the change', once)
      .option(
        '--evidence <path>',
        'a bundle, or a folder of them, whose FAIL and NOT_PROVEN answers stand (repeatable)',
        repeated,
      )
      .addOption(keptOption())
      .option('--dry-run', 'print what was read and what would run, and launch nothing'),
  ),
  'ao-evidence validate intent.md',
);
export type ValidateFlags = FlagsOf<typeof validateCommand>;

const TEST_EXIT_CODES = `
Exit codes:
  0  the tests hold, or nothing changed but exempt paths
  2  the settings, the intent or the command is wrong
  4  the tests fail`;

export const testCommand = withExample(
  new Command('test')
    .description('run the checks, and the old tests on the new code; it needs no agent, key or intent')
    .argument(
      '[intent]',
      'an intent, for its write scope and its tests that may change (default: the change’s own, if any)',
    )
    .addOption(requestOption())
    .addOption(baseOption())
    .option(
      '--evidence <path>',
      'a bundle, a folder or review links, for the intent of the latest PASS (repeatable)',
      repeated,
    )
    .option('--out <file>', 'write the results here, whatever they are, for --tested', once)
    .addOption(storeOption())
    .option(...JSON_FLAG)
    .addOption(markdownOption())
    .option(...ANNOTATIONS_FLAG)
    .addHelpText('after', TEST_EXIT_CODES),
  'ao-evidence test',
);
export type TestFlags = FlagsOf<typeof testCommand>;

export const statusCommand = withExample(
  new Command('status')
    .description('say where this project’s intents stand, and what to run next')
    .addOption(baseOption())
    .addOption(storeOption())
    .option('--all', 'list every intent, and not only the latest that are open')
    .option(...JSON_FLAG),
  'ao-evidence status',
);
export type StatusFlags = FlagsOf<typeof statusCommand>;

const WAIVE_EXIT_CODES = `
Exit codes:
  0  the waiver's bundle was written
  2  there is no change, the key cannot sign, or the settings or the command are wrong`;

export const waiveCommand = withExample(
  new Command('waive')
    .description('take responsibility, as a person, for a change that has no PASS')
    .requiredOption('--reason <text>', 'why the change goes unjudged; reviewers and the audit show it', once)
    .requiredOption('--sign <key>', 'an SSH key that the target’s "waivers" file lists', once)
    .addOption(baseOption())
    .option('--out <file>', 'write the bundle here, and not to .evidence/', once)
    .addOption(storeOption())
    .option(...JSON_FLAG)
    .addHelpText('after', WAIVE_EXIT_CODES),
  'ao-evidence waive --reason "Revert the cause of the outage" --sign ~/.ssh/id_ed25519',
);
export type WaiveFlags = FlagsOf<typeof waiveCommand>;
