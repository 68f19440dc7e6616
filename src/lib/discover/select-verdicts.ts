import { groupBy, uniqueBy } from '../collections.ts';
import { compareInstants, parseTimestamp, type Instant } from '../contracts/timestamp.ts';
import type { VerdictReading } from '../contracts/verdict.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { addressIn } from '../paths.ts';
import type { Document } from '../inputs/load-files.ts';

type VerdictFile = Document<VerdictReading>;

/** One verdict, however many files hold it. */
export interface SuppliedVerdict {
  /** Its digest or, where that does not hold, one that tells it from every other. */
  id: string;
  files: VerdictFile[];
  reading: VerdictReading;
  time?: Instant;
  /** Whether it is part of the question. The others are history and add no checks. */
  asked: boolean;
}

export type Asked = 'pin' | 'loose' | 'stores';

const idOf = (file: VerdictFile) => file.reading.digest ?? `file:${file.digest}`;

function pinnedFiles(files: VerdictFile[], pin: string): VerdictFile[] {
  const holding = files.filter((file) => file.reading.digest === pin);
  // One that only claims the digest is checked too: its failure says why the pin does not hold.
  return holding.length
    ? holding
    : files.filter((file) => file.reading.stated === pin || addressIn(file.name, 'json') === pin);
}

/** A pin outranks loose verdicts, which outrank stored ones. Oldest first. */
export function frameQuestion(loose: VerdictFile[], stored: VerdictFile[], pin?: string) {
  const all = [...loose, ...stored];
  const by: Asked = pin !== undefined ? 'pin' : loose.length > 0 ? 'loose' : 'stores';
  const asked = new Set(pin !== undefined ? pinnedFiles(all, pin) : by === 'loose' ? loose : stored);
  const verdicts = Array.from(groupBy(all, idOf), ([id, copies]): SuppliedVerdict => {
    const askedCopies = copies.filter((file) => asked.has(file));
    const files = uniqueBy(askedCopies.length ? askedCopies : copies, (file) => addressIn(file.name, 'json'));
    const { reading } = files[0] as VerdictFile;
    const time = reading.verdict && parseTimestamp(reading.verdict.validated_at);
    return { id, files, reading, time, asked: askedCopies.length > 0 };
  });
  return { by, verdicts: verdicts.sort((a, b) => compareInstants(a.time, b.time) || compareCodePoints(a.id, b.id)) };
}

/** The verdict, where its digest holds. Only then may the digests in it be used to find anything. */
export const sealedVerdict = ({ reading }: SuppliedVerdict) => (reading.digest ? reading.verdict : undefined);
