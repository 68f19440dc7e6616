import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniqueBy } from '../../lib/collections.ts';
import { parseIntent } from '../../lib/contracts/intent.ts';
import { isReview } from '../../lib/contracts/memory-layout.ts';
import { readEvidence } from '../../lib/contracts/reading.ts';
import { citationsOf } from '../../lib/contracts/references.ts';
import { isWaiver } from '../../lib/contracts/standing.ts';
import { PROJECT_STORE, storePath } from '../../lib/contracts/store-layout.ts';
import { compareInstants, parseTimestamp } from '../../lib/contracts/timestamp.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { readBundle, verdictsInBundle } from '../../lib/inputs/bundle.ts';
import { addressIn } from '../../lib/paths.ts';
import { isOk } from '../../lib/rules/check.ts';
import { findRecurring, type Episode, type Recurrence } from '../../lib/runtime/memory/recurring.ts';
import { shorten } from '../../lib/wording.ts';
import { nodeHasher, sha256 } from '../disk/hasher.ts';
import { branchHistory } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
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

/** Where a verdict's intent and receipts are: a store, or the bundle that holds it. */
type Parts = (kind: 'intent' | 'receipt', digest: string) => Promise<Uint8Array | undefined>;

async function episodeOf(parts: Parts, verdict: Verdict, warnings: Set<string>): Promise<Episode> {
  const text = new TextDecoder().decode(await parts('intent', verdict.acceptance_digest));
  const intentKey = text ? sha256(text.replace(/\s+/g, ' ').trim()) : verdict.acceptance_digest;
  const episode: Episode = {
    verdict,
    intentKey,
    title: shorten(parseIntent(text.slice(0, 2 ** 16)).title, 200),
    receipts: [],
  };
  for (const { digest, reference } of citationsOf(verdict)) {
    const bytes = await parts('receipt', digest);
    const reading = bytes && (await readEvidence(bytes, nodeHasher));
    if (reading?.kind === 'receipt' && reading.receipt) episode.receipts.push(reading.receipt);
    else if (reading?.kind !== 'facts' && reference.includes(storePath('receipt', digest)))
      warnings.add(`The receipt ${digest} is missing or damaged, and was passed over.`);
  }
  return episode;
}

interface Found {
  /** The digest of every verdict there, read or not. */
  digests: string[];
  newest: { verdict: Verdict; parts: Parts }[];
}

async function foundInStore(store: string, limit: number, warnings: Set<string>): Promise<Found> {
  const reader = new StoreReader(store);
  const found: Found = { digests: newestFirst(store), newest: [] };
  const parts: Parts = async (kind, digest) => {
    const file = await reader.find(kind, digest, false);
    return file?.isIntact ? file.content : undefined;
  };
  for (const digest of found.digests.slice(0, limit)) {
    const verdict = await storedVerdict(reader, digest);
    if (verdict) found.newest.push({ verdict, parts });
    else warnings.add(`The verdict ${digest} is damaged or cannot be read, and was passed over.`);
  }
  return found;
}

/** From every bundle that the branch has had, so that a fresh clone has something to learn from. */
async function foundOnBranch(
  { repository, commit }: MinedBranch,
  limit: number,
  warnings: Set<string>,
): Promise<Found> {
  const found: Found = { digests: [], newest: [] };
  for (const { path, id } of uniqueBy(await branchHistory(repository).everyBundle(commit), (each) => each.id)) {
    const bytes = await repository.objects.read(id);
    found.digests.push(...(await verdictsInBundle(bytes)));
    if (found.newest.length >= limit) continue;
    const bundle = await readBundle(bytes);
    const parts: Parts = (kind, digest) => Promise.resolve(bundle?.files.get(storePath(kind, digest)));
    if (bundle) found.newest.push(...bundle.verdicts.map((verdict) => ({ verdict, parts })));
    else warnings.add(`${path} on the branch is damaged or is no bundle, and was passed over.`);
  }
  return found;
}

export interface MinedBranch {
  repository: Repository;
  commit: string;
}

/** As `mineStore`, with the bundles of a branch too. */
export async function mineEvidence(store: string, branch: MinedBranch | undefined, limit = 200): Promise<Mining> {
  const warnings = new Set<string>();
  const sources = [await foundInStore(store, limit, warnings)];
  if (branch) sources.push(await foundOnBranch(branch, limit, warnings));
  const all = new Set(sources.flatMap(({ digests }) => digests));
  if (all.size === 0 && !existsSync(store)) warnings.add(`There is no store at ${store}.`);

  const timeOf = ({ verdict }: Found['newest'][number]) => parseTimestamp(verdict.validated_at);
  const newest = uniqueBy(
    sources.flatMap((each) => each.newest),
    ({ verdict }) => verdict.artifact_digest,
  ).sort((a, b) => compareInstants(timeOf(b), timeOf(a)));
  const episodes: Episode[] = [];
  for (const { verdict, parts } of newest.slice(0, limit).reverse()) {
    // A page's review is about a lesson, and must not count as support for one. A waiver judges nothing.
    if (!isReview(verdict) && !isWaiver(verdict)) episodes.push(await episodeOf(parts, verdict, warnings));
  }
  return {
    recurring: findRecurring(episodes),
    verdicts_read: episodes.length,
    intents_read: new Set(episodes.map(({ intentKey }) => intentKey)).size,
    verdicts_left_out: Math.max(0, all.size - limit),
    warnings: [...warnings],
  };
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
export function mineStore(store: string, { limit }: { limit?: number } = {}): Promise<Mining> {
  return mineEvidence(store, undefined, limit);
}
