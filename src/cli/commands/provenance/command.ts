import { Command, Option } from 'commander';
import { NODE_TYPES, RELATIONS, TRUST_TIERS } from '../../../lib/ledger/vocabulary.ts';
import { once, withExample } from '../../options.ts';
import type { AddFlags, Flags, ListFlags } from './actions.ts';

const actions = () => import('./actions.ts');

function ledgerCommand(name: string, description: string, example: string): Command {
  const command = new Command(name)
    .description(description)
    .option('--ledger <file>', 'the ledger (default: the settings’, else docs/provenance/ledger.jsonl)', once)
    .option('--json', 'print JSON')
    .addOption(new Option('-o, --output <format>', 'the same as --json').choices(['json']).implies({ json: true }));
  return withExample(command, `ao-evidence provenance ${name} ${example}`.trim());
}

const commands = [
  ledgerCommand('add', 'add one edge, unless the ledger has it already', 'adr-7 src/price.js --relation wasGeneratedBy')
    .argument('<from>', 'the id of one node')
    .argument('<to>', 'the id of the other')
    .addOption(new Option('--relation <relation>', 'how they are related').choices(RELATIONS).makeOptionMandatory())
    .addOption(new Option('--from-type <type>', 'what the first node is').choices(NODE_TYPES).default('decision'))
    .addOption(new Option('--to-type <type>', 'what the second node is').choices(NODE_TYPES).default('artifact'))
    .addOption(new Option('--trust-tier <tier>', 'how the edge is known').choices(TRUST_TIERS).default('authored'))
    .option('--evidence <reference>', 'what supports the edge', once)
    .option('--ts <time>', 'the time to record, in UTC (default: now)', once)
    .option('--dry-run', 'print the edge and write nothing')
    .action(async (from: string, to: string, flags: AddFlags) => (await actions()).add(from, to, flags)),
  ledgerCommand('list', 'print the records in order', '--relation wasGeneratedBy')
    .option('--from-id <id>', 'only the records from this node', once)
    .option('--relation <relation>', 'only the records with this relation', once)
    .action(async (flags: ListFlags) => (await actions()).list(flags)),
  ledgerCommand('show', 'print the records that name one node', 'src/price.js')
    .argument('<node>', 'its exact id')
    .action(async (node: string, flags: Flags) => (await actions()).show(node, flags)),
  ledgerCommand('position', 'print the number of records and the last hash', '--json').action(async (flags: Flags) =>
    (await actions()).position(flags),
  ),
  ledgerCommand('verify', 'check the hash chain, and name the first broken line', '--ledger ledger.jsonl').action(
    async (flags: Flags) => (await actions()).verify(flags),
  ),
  ledgerCommand('export', 'print the edges in a fixed order, as a new chain', '> sorted.jsonl')
    .option('--verify', 'print only a one-line summary')
    .action(async (flags: Flags & { verify?: boolean }) => (await actions()).exportChain(flags)),
];

export const provenanceCommand = withExample(
  new Command('provenance').description('keep and check a hash-chained ledger of what led to what'),
  'ao-evidence provenance verify',
);
for (const command of commands) provenanceCommand.addCommand(command);
