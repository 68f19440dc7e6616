// Digests here are computed without the engine, so that a fault in its canonical form or hashing cannot reach both sides.
import { createHash } from 'node:crypto';
import { contentOf, type ScenarioFile, type ScenarioInput } from '../../../lib/inputs/scenario.ts';

export type Folder = Extract<ScenarioInput, { entries: unknown }>;
export type Entry = Folder['entries'][number];

export const sha256 = (content: string | Uint8Array) => createHash('sha256').update(content).digest('hex');

/** UTF-8 byte order is code point order. */
export const byCodePoint = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => byCodePoint(a, b)));
}

/** Fields that are `undefined` are left out. */
export const canonical = (value: object) => JSON.stringify(value, withSortedKeys);

export const loose = (name: string, content: string | Uint8Array): ScenarioFile => ({
  name,
  ...(typeof content === 'string' ? { text: content } : contentOf(content)),
});

/** As a store writes it. */
export const stored = (value: object) => `${canonical(value)}\n`;
export const json = (name: string, value: object) => loose(name, stored(value));

export const file = (path: string, text = `Content of ${path}\n`): Entry => ({ path, text });
export const binary = (path: string, bytes: Uint8Array): Entry => ({ path, ...contentOf(bytes) });
export const script = (path: string): Entry => ({ ...file(path), executable: true });
export const link = (path: string, target: string): Entry => ({ path, kind: 'symlink', text: target });
export const pipe = (path: string): Entry => ({ path, kind: 'other' });

export const under = (prefix: string, entries: Entry[]) =>
  entries.map((entry) => ({ ...entry, path: `${prefix}/${entry.path}` }));

export const folder = (name: string, entries: Entry[], blind?: Folder['blind']): Folder => ({ name, entries, blind });

export const crlf = (text: string) => text.replaceAll('\n', '\r\n');
export const BOM = '\ufeff';

/** Throws where `from` is absent, so that a vector cannot quietly lose the edit that it is about. */
export function edit(text: string, from: string, to: string): string {
  if (!text.includes(from)) throw new Error(`There is no ${from} to replace.`);
  return text.replace(from, () => to);
}
