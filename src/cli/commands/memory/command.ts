import { Command } from 'commander';
import { once, withExample } from '../../options.ts';
import { wholeNumber, withCommands } from '../runtime-options.ts';
import type { RecallFlags } from './recall.ts';

function subcommand(name: string, description: string, example: string): Command {
  const command = new Command(name).description(description).option('--json', 'print JSON');
  return withExample(command, `ao-evidence memory ${name} ${example}`.trim());
}

const FOLDER = ['--memory <dir>', 'the folder of topic pages (default: the settings’)'] as const;

const commands = [
  subcommand('check', 'hold topic pages to the profile', '../memory/*.md')
    .argument('<page...>', 'the Markdown files')
    .action(async (paths: string[], flags: { json?: boolean }) => (await import('./check.ts')).check(paths, flags)),
  subcommand('recall', 'print the reviewed pages that apply to a text or an intent', 'round invoice totals')
    .argument('[text...]', 'what you are about to do, or an intent’s file')
    .option('--intent <file>', 'take the text from this file', once)
    .option(...FOLDER, once)
    .option('--limit <count>', 'the most pages to print (default: 3)', wholeNumber)
    .action(async (words: string[], flags: RecallFlags) => (await import('./recall.ts')).recall(words, flags)),
];

export const memoryCommand = withExample(
  withCommands(new Command('memory').description('check, recall, mine and curate reviewed topic pages'), commands),
  'ao-evidence memory recall --intent intent.md',
);
