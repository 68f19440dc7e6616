export const TIMESTAMP =
  /^([0-9]{4}-[0-9]{2}-[0-9]{2})T((?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9])(?:\.([0-9]+))?(Z|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9])$/;

/** A moment, with its fraction kept as digits because a `Date` stops at milliseconds. */
export interface Instant {
  milliseconds: number;
  fraction: string;
}

export function parseTimestamp(text: string): Instant | undefined {
  const [, date, time, fraction = '', zone] = TIMESTAMP.exec(text) ?? [];
  if (!date || !time || !zone) return undefined;
  // `Date` rolls 30 February over into March; a real date survives the round trip.
  const midnight = new Date(`${date}T00:00:00Z`);
  if (Number.isNaN(midnight.getTime()) || !midnight.toISOString().startsWith(date)) return undefined;
  return { milliseconds: Date.parse(`${date}T${time}${zone}`), fraction };
}

/** Earlier first. What is no valid time comes before every time. */
export function compareInstants(a: Instant | undefined, b: Instant | undefined): number {
  if (!a || !b) return Number(Boolean(a)) - Number(Boolean(b));
  if (a.milliseconds !== b.milliseconds) return a.milliseconds - b.milliseconds;
  const [first, second] = [a.fraction.padEnd(b.fraction.length, '0'), b.fraction.padEnd(a.fraction.length, '0')];
  return Number(first > second) - Number(first < second);
}
