import { Command } from 'commander';
import { wholeNumber, withExample, type FlagsOf } from '../options.ts';

export const dispatchCommand = withExample(
  new Command('dispatch')
    .description('give each packet of work to one process, once')
    .usage('[options] <packets> -- <program...>')
    .argument('<packets>', 'a JSON array of packets, each with a packet_id and a write_scope')
    .argument('<program...>', 'the program and its arguments, which gets one packet on standard input')
    .option('--jobs <count>', 'how many packets may run at once (default: 1)', wholeNumber)
    .option('--timeout <seconds>', 'stop a packet’s process after this long', wholeNumber)
    .option('--json', 'print JSON, as is the default'),
  'ao-evidence dispatch packets.json --jobs 2 -- sh worker.sh',
);
export type DispatchFlags = FlagsOf<typeof dispatchCommand>;
