import { Command } from 'commander';
import { baseOption, once, storeOption, wholeNumber, withExample, type FlagsOf } from '../options.ts';

function subcommand(name: string, description: string, example: string) {
  const command = new Command(name).description(description).option('--json', 'print JSON');
  return withExample(command, `ao-evidence memory ${name} ${example}`.trim());
}

const FOLDER = ['--memory <dir>', 'the folder of topic pages (default: the settings’)'] as const;
const VERDICTS = ['--limit <count>', 'how many of the newest verdicts to read (default: 200)'] as const;

export const check = subcommand('check', 'hold topic pages to the profile', '../memory/*.md').argument(
  '<page...>',
  'the Markdown files',
);
export type CheckFlags = FlagsOf<typeof check>;

export const recall = subcommand(
  'recall',
  'print the reviewed pages that apply to a text or an intent',
  'round invoice totals',
)
  .argument('[text...]', 'what you are about to do, or an intent’s file')
  .option('--intent <file>', 'take the text from this file', once)
  .option(...FOLDER, once)
  .option('--limit <count>', 'the most pages to print (default: 3)', wholeNumber);
export type RecallFlags = FlagsOf<typeof recall>;

export const mine = subcommand(
  'mine',
  'report what went wrong in three or more intents, from the store and the target’s bundles',
  '--limit 500',
)
  .addOption(baseOption())
  .addOption(storeOption())
  .option(...VERDICTS, wholeNumber);
export type MineFlags = FlagsOf<typeof mine>;

export const curate = subcommand(
  'curate',
  'have a page drafted and reviewed, and apply it if it passes',
  '"rounding of totals"',
)
  .argument('[topic...]', 'what the page is about (default: what recurs most and has no page)')
  .option('--page <name>', 'the page to write (default: the one that has the topic, or a new one)', once)
  .option('--draft <file>', 'have this file reviewed, with no agent to draft it', once)
  .option('--again', 'ask a validator even if one has judged these exact bytes')
  .addOption(baseOption())
  .option(...FOLDER, once)
  .addOption(storeOption())
  .option(...VERDICTS, wholeNumber);
export type CurateFlags = FlagsOf<typeof curate>;

export const retire = subcommand(
  'retire',
  'stop a page from being recalled, and record why',
  'rounding.md --reason "A library does this now."',
)
  .argument('<page>', 'its file')
  .requiredOption('--reason <text>', 'what has made the lesson wrong or useless', once)
  .option(...FOLDER, once);
export type RetireFlags = FlagsOf<typeof retire>;

export const memoryCommand = withExample(
  new Command('memory').description('check, recall, mine and curate reviewed topic pages'),
  'ao-evidence memory recall --intent intent.md',
);
for (const command of [check, recall, mine, curate, retire]) memoryCommand.addCommand(command);
