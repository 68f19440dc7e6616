import { Command } from 'commander';
import { siteOption, withExample, type FlagsOf } from '../options.ts';

export const explainCommand = withExample(
  new Command('explain')
    .description('say what a refusal, a warning or an error means, and what to do')
    .argument('[id...]', 'the id that the message names; with none, every id is listed')
    .addOption(siteOption()),
  'ao-evidence explain chain.verdict',
);

export type ExplainFlags = FlagsOf<typeof explainCommand>;
