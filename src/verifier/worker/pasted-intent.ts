import type { Input } from '../../lib/sources/input.ts';
import type { Verification } from '../../lib/report/verification.ts';

/**
 * Pasting changes invisible bytes, and the cure is to add the file. So pasted text gives way to a file that was added
 * after it and is the judged intent. It never gives way to the copy in a bundle, which would hide a changed ticket.
 */
export function isReplacedByFile(
  pasted: Input,
  inOrder: readonly Input[],
  { inputs, verdicts }: Verification,
): boolean {
  const judged = new Set(
    verdicts.flatMap((each) => (each.selected && each.digest && each.verdict?.acceptance_digest) || []),
  );
  const matching = new Set(inputs.filter(({ sha256 }) => judged.has(sha256 ?? '')).map(({ input }) => input));
  return !matching.has(pasted) && inOrder.slice(inOrder.indexOf(pasted)).some((input) => matching.has(input));
}
