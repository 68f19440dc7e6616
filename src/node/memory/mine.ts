import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseIntent } from '../../lib/contracts/intent.ts';
import { citationsOf } from '../../lib/contracts/references.ts';
import { PROJECT_STORE, storePath } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { addressIn } from '../../lib/paths.ts';
import { isOk } from '../../lib/rules/check.ts';
import { findRecurring, type Episode, type Recurrence } from '../../lib/runtime/memory/recurring.ts';
import { isReview } from '../../lib/runtime/memory/review.ts';
import { shorten } from '../../lib/wording.ts';
import { sha256 } from '../disk/hasher.ts';
import { StoreReader } from '../store/reader.ts';
import { cannotRead, codeOf } from '../system-errors.ts';

export interface Mining {
  /** Empty if nothing recurs, which is a good answer. */
  recurring: Recurrence[];
  verdicts_read: number;
  intents_read: number;
  /** How many older verdicts the limit left out. */
  verdicts_left_out: number;
  warnings: string[];
}

function newestFirst(store: string): string[] {
  const [own = '', upstream = ''] = ['', PROJECT_STORE].map((top) =>
    join(store, top, dirname(storePath('verdict', ''))),
  );
  const folder = existsSync(upstream) && !existsSync(own) ? upstream : own;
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

/** Undefined unless the store has it, and it breaks no rule of its own. */
export async function storedVerdict(store: StoreReader, digest: string): Promise<Verdict | undefined> {
  const reading = await store.readIntact('verdict', digest);
  return reading?.kind === 'verdict' && reading.checks.every(isOk) ? reading.verdict : undefined;
}

async function episodeOf(store: StoreReader, verdict: Verdict, warnings: Set<string>): Promise<Episode> {
  const intent = await store.find('intent', verdict.acceptance_digest, false);
  const text = intent?.isIntact ? new TextDecoder().decode(intent.content) : '';
  const intentKey = text ? sha256(utf8(text.replace(/\s+/g, ' ').trim())) : verdict.acceptance_digest;
  const episode: Episode = {
    verdict,
    intentKey,
    title: shorten(parseIntent(text.slice(0, 2 ** 16)).title, 200),
    receipts: [],
  };
  for (const { digest, reference } of citationsOf(verdict)) {
    const reading = await store.readIntact('receipt', digest);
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
  if (!existsSync(store)) warnings.add(`There is no store at ${store}.`);
  const reader = new StoreReader(store);
  for (const digest of digests.slice(0, limit).reverse()) {
    const verdict = await storedVerdict(reader, digest);
    if (!verdict) warnings.add(`The verdict ${digest} is damaged or cannot be read, and was passed over.`);
    // A page's review is about a lesson, and must not count as support for one.
    else if (!isReview(verdict)) episodes.push(await episodeOf(reader, verdict, warnings));
  }
  return {
    recurring: findRecurring(episodes),
    verdicts_read: episodes.length,
    intents_read: new Set(episodes.map(({ intentKey }) => intentKey)).size,
    verdicts_left_out: Math.max(0, digests.length - limit),
    warnings: [...warnings],
  };
}
