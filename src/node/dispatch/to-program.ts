// Dispatch with a process for each packet.
import { createScanner, parseTree } from 'jsonc-parser';
import { describeEnding } from '../../lib/contracts/receipt-ending.ts';
import { parseJson } from '../../lib/encoding/json.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { checkPackets, dispatchOnce, type Dispatched, type Packet } from '../../lib/runtime/dispatch.ts';
import { count } from '../../lib/wording.ts';
import { requireProgram } from '../process/find-program.ts';
import { runProgram } from '../process/run-program.ts';

interface ProgramDispatch {
  command: readonly string[];
  jobs?: number;
  /** For each packet. */
  timeoutSeconds?: number;
  signal?: AbortSignal;
  /** Gets what the programs write to standard error. */
  onStderr?: (chunk: Buffer) => unknown;
}

const MOST_OUTPUT_MIB = 16;

const failure = (name: string, message: string) => Object.assign(new Error(message), { name });

/** JSON text on one line. Parsing and printing it again would round a long number, such as an id. */
function onOneLine(json: string): string {
  const scanner = createScanner(json, true);
  let line = '';
  for (scanner.scan(); scanner.getTokenOffset() < json.length; scanner.scan()) {
    line += json.slice(scanner.getTokenOffset(), scanner.getPosition());
  }
  return line;
}

/** Each packet of a file, with its own text. */
function packetsIn(bytes: Uint8Array): Map<Packet, string> {
  const { value, problems } = parseJson(bytes);
  if (problems.length > 0) {
    throw new EvidenceError('packet.invalid', 'The packets are not valid JSON.', {
      hint: 'Give one JSON array of packets.',
      checks: problems,
    });
  }
  checkPackets(value);
  const text = new TextDecoder().decode(bytes);
  const texts = parseTree(text)?.children?.map(({ offset, length }) => onOneLine(text.slice(offset, offset + length)));
  return new Map((value as Packet[]).map((packet, index) => [packet, `${texts?.[index]}\n`]));
}

/** JSON as its value, and anything else as text. So is JSON with a number that could not be passed on exactly. */
function resultIn(output: Buffer): unknown {
  const text = new TextDecoder().decode(output);
  if (!text.trim()) return null;
  try {
    return JSON.parse(text, (_key, value: unknown) => {
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
      return value;
    });
  } catch {
    return text.replace(/\r?\n$/, '');
  }
}

async function runPacket(input: string | undefined, { command, timeoutSeconds, signal, onStderr }: ProgramDispatch) {
  if (signal?.aborted) throw failure('Cancelled', 'The packet was not started.');
  const output: Buffer[] = [];
  let size = 0;
  function onOutput(chunk: Buffer, stream: string) {
    if (stream === 'stderr') return onStderr?.(chunk);
    // Too much output is dropped, and the program left to finish: killing it could leave its files half written.
    return (size += chunk.length) <= MOST_OUTPUT_MIB * 2 ** 20 && output.push(chunk);
  }
  const run = await runProgram({ command, input, timeoutSeconds, signal, onOutput });
  if (run.cancelled) throw failure('Cancelled', 'The program was stopped.');
  if (run.timed_out)
    throw failure('TimedOut', `The program was stopped after ${count(timeoutSeconds ?? 0, 'second')}.`);
  if (run.exit_code !== 0) {
    const printed = Buffer.concat(output).subarray(-2000).toString().trim();
    throw failure('ProgramFailed', `The program ${describeEnding(run)}.${printed && ` Its output ended: ${printed}`}`);
  }
  if (size > MOST_OUTPUT_MIB * 2 ** 20)
    throw failure('OutputTooLarge', `The program exited 0, but printed more than ${MOST_OUTPUT_MIB} MiB.`);
  return resultIn(Buffer.concat(output));
}

/** Runs the command once for each packet of a JSON array, with the packet on one line of its standard input. */
export async function dispatchToProgram(
  packetsJson: Uint8Array,
  request: ProgramDispatch,
): Promise<Dispatched<unknown>[]> {
  const packets = packetsIn(packetsJson);
  requireProgram(request.command[0] ?? '');
  return dispatchOnce([...packets.keys()], (packet) => runPacket(packets.get(packet), request), { jobs: request.jobs });
}
