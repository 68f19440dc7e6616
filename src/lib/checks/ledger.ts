import { uniqueBy } from '../collections.ts';
import { inFile, unreadableCheck, type LooseFile } from '../inputs/load-files.ts';
import { failed, ok, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { verifyLedger, type LedgerVerification } from '../ledger/verify.ts';
import type { FileInput } from '../sources/input.ts';
import { count, errorMessage } from '../wording.ts';

export interface LedgerResult extends LedgerVerification {
  input: FileInput;
}

async function* withProgress({ name, bytes }: FileInput, context: RunContext) {
  context.startInput(name);
  for await (const chunk of bytes.stream()) {
    await context.yieldIfDue();
    context.advance(0, chunk.length);
    yield chunk;
  }
}

function checkChain({ records, tip, broken }: LedgerVerification): Check {
  const ending = tip && ` Its tip, the last record’s hash, is ${tip}.`;
  if (!broken) return ok('ledger.chain', `The chain of ${count(records, 'record')} is unbroken.${ending}`);
  const { line, message, expected, found } = broken;
  return failed('ledger.chain', `The ledger breaks at line ${line}. ${message}`, { line, expected, found });
}

export async function checkLedgers(files: readonly LooseFile[], context: RunContext) {
  const results: LedgerResult[] = [];
  const checks: Check[] = [];
  for (const file of uniqueBy(files, ({ digest }) => digest)) {
    try {
      const result = await verifyLedger(withProgress(file.source, context), context.hasher);
      results.push({ ...result, input: file.source });
      checks.push(...inFile(file, [checkChain(result)]));
    } catch (error) {
      context.rethrowUnlessReadFailure(error);
      checks.push(unreadableCheck(file.label, { unreadable: errorMessage(error) }));
    }
  }
  return { results, checks };
}
