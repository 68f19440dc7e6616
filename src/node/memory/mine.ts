import { lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseIntent } from '../../lib/contracts/intent.ts';
import { readEvidence } from '../../lib/contracts/reading.ts';
import { citationsOf } from '../../lib/contracts/references.ts';
import { storePath } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { addressIn } from '../../lib/paths.ts';
import { isOk } from '../../lib/rules/check.ts';
import { findRecurring, type Episode, type Recurrence } from '../../lib/runtime/memory/recurring.ts';
import { isReview } from '../../lib/runtime/memory/review.ts';
import { shorten } from '../../lib/wording.ts';
import { nodeHasher, sha256 } from '../disk/hasher.ts';
import { cannotRead, codeOf, reasonOf } from '../system-errors.ts';
import { readRegular } from './folder.ts';

export interface Mining {
  /** Empty if nothing recurs, which is a good answer. */
  recurring: Recurrence[];
  verdicts_read: number;
  intents_read: number;
  /** How many older verdicts the limit left out. */
  verdicts_left_out: number;
  warnings: string[];
}

const MOST_BYTES = 2 ** 24;

function newestFirst(store: string): string[] {
  const folder = join(store, dirname(storePath('verdict', '')));
  try {
    return readdirSync(folder)
      .flatMap((name) => {
        const digest = addressIn(name, 'json');
        return digest ? { digest, time: lstatSync(join(folder, name)).mtimeMs } : [];
      })
      .sort((a, b) => b.time - a.time || (a.digest < b.digest ? -1 : 1))
      .map(({ digest }) => digest);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw cannotRead('the store', store, error);
  }
}

/** A stored intent or receipt. Undefined unless it is there and intact. */
function readAt(store: string, kind: 'intent' | 'receipt', digest: string): Buffer | undefined {
  try {
    const bytes = readRegular(join(store, storePath(kind, digest)), MOST_BYTES);
    return sha256(bytes) === digest ? bytes : undefined;
  } catch {
    return undefined;
  }
}

async function readVerdict(store: string, digest: string): Promise<Verdict> {
  const reading = await readEvidence(readRegular(join(store, storePath('verdict', digest)), MOST_BYTES), nodeHasher);
  if (reading.kind === 'verdict' && reading.verdict && reading.digest === digest && reading.checks.every(isOk))
    return reading.verdict;
  throw new Error('it is damaged. `ao-evidence verify` on the file says how.');
}

async function episodeOf(store: string, verdict: Verdict, warnings: Set<string>): Promise<Episode> {
  const text = new TextDecoder().decode(readAt(store, 'intent', verdict.acceptance_digest));
  const intentKey = text ? sha256(utf8(text.replace(/\s+/g, ' ').trim())) : verdict.acceptance_digest;
  const episode: Episode = {
    verdict,
    intentKey,
    title: shorten(parseIntent(text.slice(0, 2 ** 16)).title, 200),
    receipts: [],
  };
  for (const { digest, reference } of citationsOf(verdict)) {
    const bytes = readAt(store, 'receipt', digest);
    const reading = bytes && (await readEvidence(bytes, nodeHasher));
    if (reading?.kind === 'receipt' && reading.receipt) episode.receipts.push(reading.receipt);
    else if (reference.includes(storePath('receipt', digest)))
      warnings.add(`The receipt ${digest} is missing or damaged, and was passed over.`);
  }
  return episode;
}

/**
 * What recurs in three or more separate intents among a store's newest verdicts, whatever their result. It only reads.
 *
 * @example
 * ```ts
 * import { mineStore } from 'agentops-evidence/node';
 *
 * const { recurring } = await mineStore('../evidence', { limit: 500 });
 * for (const { name, intents } of recurring) console.log(`${name}: ${intents.length} intents`);
 * ```
 */
export async function mineStore(store: string, { limit = 200 } = {}): Promise<Mining> {
  const digests = newestFirst(store);
  const [episodes, warnings] = [[] as Episode[], new Set<string>()];
  for (const digest of digests.slice(0, limit).reverse()) {
    try {
      const verdict = await readVerdict(store, digest);
      // A page's review is about a lesson, and must not count as support for one.
      if (!isReview(verdict)) episodes.push(await episodeOf(store, verdict, warnings));
    } catch (error) {
      warnings.add(`The verdict ${digest} was passed over: ${reasonOf(error)}`);
    }
  }
  return {
    recurring: findRecurring(episodes),
    verdicts_read: episodes.length,
    intents_read: new Set(episodes.map(({ intentKey }) => intentKey)).size,
    verdicts_left_out: Math.max(0, digests.length - limit),
    warnings: [...warnings],
  };
}
