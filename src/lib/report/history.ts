import { groupBy } from '../collections.ts';
import type { VerdictRecord } from '../verification.ts';

export interface Step {
  record: VerdictRecord;
  /** Its intent is not that of the step before it. */
  acceptanceChanged: boolean;
}

/**
 * Verdicts that share an intent, or whose intent quotes an earlier verdict's digest, read as one story. Each is in time
 * order, and the story with the latest verdict comes first. `verdicts` must be oldest first.
 */
export function storiesOf(verdicts: readonly VerdictRecord[]): Step[][] {
  // A verdict whose digest does not hold says nothing reliable of its intent, so it stands alone.
  const intentOf = (record: VerdictRecord) =>
    (record.digest ? record.verdict?.acceptance_digest : undefined) ?? record.id;
  const intents = new Map(verdicts.map((record) => [record.id, intentOf(record)]));
  const mergedInto = new Map<string, string>();
  function storyOf(intent: string): string {
    const passed: string[] = [];
    let story = intent;
    for (let next = mergedInto.get(story); next !== undefined; next = mergedInto.get(story)) {
      passed.push(story);
      story = next;
    }
    for (const each of passed) mergedInto.set(each, story);
    return story;
  }
  for (const record of verdicts) {
    for (const earlier of record.follows) {
      const [own, other] = [storyOf(intentOf(record)), storyOf(intents.get(earlier) ?? earlier)];
      if (own !== other) mergedInto.set(own, other);
    }
  }
  return Array.from(groupBy(verdicts.toReversed(), (record) => storyOf(intentOf(record))).values(), (newestFirst) =>
    newestFirst.toReversed().map((record, index, story) => ({
      record,
      acceptanceChanged: intentOf(story[index - 1] ?? record) !== intentOf(record),
    })),
  );
}
