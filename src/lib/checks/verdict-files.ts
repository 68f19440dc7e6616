import { checkVerdictAddress } from '../contracts/verdict.ts';
import type { SuppliedVerdict } from '../discover/evidence.ts';
import { inFile } from '../inputs/load-files.ts';
import { isOk, type Check } from '../rules/check.ts';

/** The checks that need nothing but the verdict's own files. */
export function checkVerdictFiles({ files, reading }: SuppliedVerdict): Check[] {
  return files.flatMap((file, index) =>
    inFile(file, [...(index === 0 ? reading.checks : []), ...checkVerdictAddress(file.name, reading)]),
  );
}

/** Whether the verdict, in at least one of its files, passes every rule of its own. */
export function isIntact({ files, reading }: SuppliedVerdict): boolean {
  return reading.checks.every(isOk) && files.some((file) => checkVerdictAddress(file.name, reading).every(isOk));
}
