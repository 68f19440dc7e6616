import { Command, Option } from 'commander';
import { NODE_TYPES, RELATIONS, TRUST_TIERS } from '../../lib/ledger/vocabulary.ts';
import { once, outputOption, withExample, type FlagsOf } from '../options.ts';

function ledgerCommand(name: string, description: string, example: string) {
  const command = new Command(name)
    .description(description)
    .option('--ledger <file>', 'the ledger (default: the settings’, else docs/provenance/ledger.jsonl)', once)
    .option('--json', 'print JSON')
    .addOption(outputOption());
  return withExample(command, `ao-evidence provenance ${name} ${example}`.trim());
}

export const add = ledgerCommand(
  'add',
  'add one edge, unless the ledger has it already',
  'adr-7 src/price.js --relation wasGeneratedBy',
)
  .argument('<from>', 'the id of one node')
  .argument('<to>', 'the id of the other')
  .addOption(new Option('--relation <relation>', 'how they are related').choices(RELATIONS).makeOptionMandatory())
  .addOption(new Option('--from-type <type>', 'what the first node is').choices(NODE_TYPES).default('decision'))
  .addOption(new Option('--to-type <type>', 'what the second node is').choices(NODE_TYPES).default('artifact'))
  .addOption(new Option('--trust-tier <tier>', 'how the edge is known').choices(TRUST_TIERS).default('authored'))
  .option('--evidence <reference>', 'what supports the edge', once)
  .option('--ts <time>', 'the time to record, in UTC (default: now)', once)
  .option('--dry-run', 'print the edge and write nothing');
export type AddFlags = FlagsOf<typeof add>;

export const list = ledgerCommand('list', 'print the records in order', '--relation wasGeneratedBy')
  .option('--from-id <id>', 'only the records from this node', once)
  .option('--relation <relation>', 'only the records with this relation', once);
export type ListFlags = FlagsOf<typeof list>;

export const show = ledgerCommand('show', 'print the records that name one node', 'src/price.js').argument(
  '<node>',
  'its exact id',
);

export const position = ledgerCommand('position', 'print the number of records and the last hash', '--json');
export type LedgerFlags = FlagsOf<typeof position>;

export const verify = ledgerCommand(
  'verify',
  'check the hash chain, and name the first broken line',
  '--ledger ledger.jsonl',
);

export const exportChain = ledgerCommand(
  'export',
  'print the edges in a fixed order, as a new chain',
  '> sorted.jsonl',
).option('--verify', 'print only a one-line summary');
export type ExportFlags = FlagsOf<typeof exportChain>;

export const provenanceCommand = withExample(
  new Command('provenance').description('keep and check a hash-chained ledger of what led to what'),
  'ao-evidence provenance verify',
);
for (const command of [add, list, show, position, verify, exportChain]) provenanceCommand.addCommand(command);
