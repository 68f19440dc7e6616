// The commands that decide on a pull request, or on a branch's history.
import { Command, Option } from 'commander';
import {
  ANNOTATIONS_FLAG,
  baseOption,
  JSON_FLAG,
  keptOption,
  markdownOption,
  once,
  repeated,
  requestOption,
  siteOption,
  withExample,
  type FlagsOf,
} from '../options.ts';
import { withResultFlags } from './verify.ts';

const EVIDENCE = [
  '--evidence <path>',
  'a bundle, a folder of them, or text with review links in it; - is standard input (repeatable)',
] as const;

const CHECK_EXIT_CODES = `
Exit codes:
  0  every blocking check that ran passed
  1  a blocking check failed, or could not be started
  2  the settings, the scope or the command is wrong, or Git failed`;

export const gateCheckCommand = withExample(
  new Command('check')
    .description('run the working copy’s checks for the changed paths; it makes no verdict')
    .option('--fast', 'run the fast checks that the changed paths select, as is the default')
    .option('--full', 'run every check of both tiers, whatever has changed')
    .option('--scope <scope>', 'change (the default), head, staged, worktree, upstream or range:A..B', once)
    .addOption(baseOption())
    .option('--fail-fast', 'stop at the first blocking check that fails')
    .option('--dry-run', 'say what would run, and run nothing')
    .option('--github-annotations', 'also write each failure to standard error as a GitHub Actions annotation')
    .option(...JSON_FLAG)
    .addHelpText('after', CHECK_EXIT_CODES),
  'ao-evidence gate check --scope staged',
);
export type GateCheckFlags = FlagsOf<typeof gateCheckCommand>;

export const gatePrCommand = withExample(
  withResultFlags(
    new Command('pr')
      .description('decide from Git’s objects whether a pull request has a PASS that covers it')
      .addOption(baseOption())
      .option('--head <rev>', 'the pull request’s head (default: HEAD)', once)
      .addOption(new Option('--staged', 'take the index as the head, for a pre-commit hook').conflicts('head'))
      .option('--author <name>', 'who opened the pull request, by the forge’s word, for the setting "bots"', once)
      .option(...EVIDENCE, repeated)
      .addOption(keptOption())
      .option('--intent <file>', 'the only intent to accept', once)
      .addOption(requestOption('the only request to accept a PASS for').conflicts('intent'))
      .option('--tested <file>', 'also require that these results of `ao-evidence test` hold', once)
      .option(...ANNOTATIONS_FLAG),
  ),
  'ao-evidence gate pr --base origin/main',
);
export type GatePrFlags = FlagsOf<typeof gatePrCommand>;

export const gateCommand = withExample(
  new Command('gate')
    .description('run the project’s checks, or decide on a pull request')
    .addCommand(gateCheckCommand)
    .addCommand(gatePrCommand),
  'ao-evidence gate check',
);

const AUDIT_EXIT_CODES = `
Exit codes:
  0  every change is PASS, WAIVED or EXEMPT
  1  a change is UNJUDGED
  2  the clone is shallow, the branch never had settings, or the command was used wrongly`;

export const auditCommand = withExample(
  new Command('audit')
    .description('say whether every change that reached a branch was judged, and by whom')
    .argument('[branch]', 'the branch (default: the remote’s default branch, main or master)')
    .option(
      '--since <when>',
      'start after this revision, or at this date (default: when the settings were added)',
      once,
    )
    .option(...EVIDENCE, repeated)
    .option('--json', 'print the audit as JSON')
    .addOption(markdownOption())
    .option('--html <file>', 'also write it as one page, with each change’s summary and the latest diffs', once)
    .addOption(siteOption())
    .addHelpText('after', AUDIT_EXIT_CODES),
  'ao-evidence audit main --since 2026-01-01 --html audit.html',
);
export type AuditFlags = FlagsOf<typeof auditCommand>;
