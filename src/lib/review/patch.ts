// A file's earlier side as edits to its later one, which lets a link hold a large file once.
import * as z from 'zod';
import { utf8 } from '../encoding/bytes.ts';
import { parseJson } from '../encoding/json.ts';
import { lineRuns } from './line-runs.ts';

/** In `steps`, text is inserted, a number of characters is copied, and a negative number of them is skipped. */
const patchSchema = z.object({ from: z.string(), steps: z.array(z.union([z.string(), z.int()])) });

/** `from` is the digest of `text`. */
export function patchTo(wanted: string, text: string, from: string) {
  const steps = lineRuns(text, wanted)?.map(({ kind, lines }) => {
    const run = lines.join('');
    return { added: run, same: run.length, removed: -run.length }[kind];
  });
  return steps && utf8(JSON.stringify({ from, steps }));
}

/** Whatever the patch holds, the result is no larger than it and the text together. The caller checks its digest. */
export function applyPatch(patch: Uint8Array, textWith: (digest: string) => string | undefined) {
  const { from = '', steps = [] } = patchSchema.safeParse(parseJson(patch).value).data ?? {};
  const text = textWith(from);
  if (text === undefined) return undefined;
  let at = 0;
  const runs = steps.map((step) => {
    if (typeof step === 'string') return step;
    at += Math.abs(step);
    return text.slice(at - step, at);
  });
  return utf8(runs.join(''));
}
