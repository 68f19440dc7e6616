import { remember, rememberAsync } from '../collections.ts';
import { findByteChange } from '../encoding/byte-changes.ts';
import { readAgain, type SuppliedFile } from '../inputs/load-files.ts';
import { BUFFER_BYTES } from '../limits.ts';
import type { Cause } from '../rules/causes.ts';
import type { RunContext } from '../run-context.ts';

const byteChanges = new WeakMap<object, Map<string, Cause | null>>();

/** Which change of invisible bytes would give the file one of the wanted digests. */
export async function explainBytes(file: SuppliedFile, wanted: ReadonlySet<string>, context: RunContext) {
  if (wanted.size === 0 || file.size > BUFFER_BYTES) return undefined;
  const known = remember(byteChanges, file, () => new Map<string, Cause | null>());
  const cause = await rememberAsync(known, [...wanted].join(), async () => {
    let found: Cause | undefined;
    await readAgain([file], context, async (_, content) => {
      found = await findByteChange([await content.read()], wanted, context.hasher);
    });
    return found ?? null;
  });
  return cause ?? undefined;
}
