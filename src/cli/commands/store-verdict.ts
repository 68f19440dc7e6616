import { Command, Option } from 'commander';
import type { Result } from '../../lib/contracts/fields.ts';
import { printOption, withExample, withStoreFlags, withUpstreamFlags } from '../options.ts';
import type { Flags } from './store-verdict-action.ts';

const RESULTS: Result[] = ['PASS', 'FAIL', 'NOT_PROVEN'];

const oneOf = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices).makeOptionMandatory();

const command = new Command('store-verdict')
  .description('bind a validator’s draft to its intent and subject, and store the verdict')
  .requiredOption('--root <dir>', 'the top of the subject, which is checked again')
  .requiredOption('--draft <file>', 'the validator’s judgment, as JSON')
  .requiredOption('--intent-source <file>', 'the intent that was judged against')
  .requiredOption('--subject-manifest <file>', 'the manifest that was judged')
  .option('--base-manifest <file>', 'its base, if it was derived against one')
  .requiredOption('--author-context-id <id>', 'who made the change')
  .requiredOption('--validator-context-id <id>', 'who judged it')
  .addOption(
    oneOf('--freshness-source <source>', 'which side attests that the validator was fresh', ['runtime', 'caller']),
  )
  .requiredOption('--freshness-attester-id <id>', 'who attests it')
  .addOption(oneOf('--scope-result <result>', 'the scope_result of `changed`', RESULTS))
  .addOption(printOption('artifact_digest', 'path', 'verdict'))
  .action(async (flags: Flags) => (await import('./store-verdict-action.ts')).run(flags));

export const storeVerdictCommand = withExample(
  withUpstreamFlags(withStoreFlags(command)),
  'ao-evidence store-verdict --root . --evidence-root ../evidence \\',
  '  --draft ../draft.json --intent-source intent.md \\',
  '  --subject-manifest ../evidence/subject.json \\',
  '  --base-manifest ../evidence/base.json \\',
  '  --author-context-id author-1 --validator-context-id validator-1 \\',
  '  --freshness-source caller --freshness-attester-id ci --scope-result PASS',
);
