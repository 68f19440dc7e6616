// A request written as JSON: the form of the site's examples, the conformance vectors and the files in a link.
import { base64 } from '@scure/base';
import * as z from 'zod';
import { exactText, utf8, type ByteArray } from '../encoding/bytes.ts';
import type { Input } from '../sources/input.ts';
import { memoryFile, memoryFolder } from '../sources/memory.ts';
import type { VerifyRequest } from './request.ts';

/** Exactly one of the two: `text` stands for its UTF-8 bytes. */
const content = { text: z.string().optional(), base64: z.base64().optional() };

export const scenarioFileSchema = z.strictObject({ name: z.string(), ...content });

const folderSchema = z.strictObject({
  name: z.string(),
  entries: z.array(
    z.strictObject({
      path: z.string(),
      kind: z.enum(['file', 'symlink', 'other']).optional(),
      executable: z.boolean().optional(),
      /** Listed, but it fails when it is read. */
      unreadable: z.boolean().optional(),
      ...content,
    }),
  ),
  blind: z.array(z.enum(['modes', 'links', 'linked-folders'])).optional(),
  isBundle: z.boolean().optional(),
});

export const scenarioSchema = z.object({
  title: z.string(),
  inputs: z.array(z.union([scenarioFileSchema, folderSchema])),
  /** The names of the inputs that the user chose as the subject and as the intent. */
  subject: z.string().optional(),
  intent: z.string().optional(),
  expect: z.string().optional(),
  changed: z.array(z.string()).optional(),
  /** The text of an allowed-signers file that the user supplied. */
  signers: z.string().optional(),
});

export type Scenario = z.infer<typeof scenarioSchema>;
export type ScenarioInput = Scenario['inputs'][number];
export type ScenarioFile = z.infer<typeof scenarioFileSchema>;
type EncodedContent = Pick<ScenarioFile, 'text' | 'base64'>;

export function bytesOf({ text = '', base64: encoded }: EncodedContent): ByteArray {
  return encoded === undefined ? utf8(text) : new Uint8Array(base64.decode(encoded));
}

/** As text where that keeps every byte. */
export function contentOf(bytes: Uint8Array): EncodedContent {
  const text = exactText(bytes);
  return text === undefined ? { base64: base64.encode(bytes) } : { text };
}

export function inputOf(input: ScenarioInput): Input {
  if (!('entries' in input)) return memoryFile(input.name, bytesOf(input));
  const entries = input.entries.map((entry) => ({ ...entry, content: bytesOf(entry) }));
  const folder = memoryFolder(input.name, entries, input.blind);
  const unreadable = new Set(entries.filter((entry) => entry.unreadable).map((entry) => entry.path));
  return {
    ...folder,
    isBundle: input.isBundle,
    open: (path) => (unreadable.has(path) ? Promise.reject(new Error('Permission denied.')) : folder.open(path)),
  };
}

export function requestOf({ subject, intent, expect, changed, signers, ...scenario }: Scenario): VerifyRequest {
  const inputs = scenario.inputs.map(inputOf);
  return {
    inputs,
    subject: inputs.find((input) => input.name === subject),
    intent: inputs.filter((input) => input.type === 'file').find((input) => input.name === intent),
    expect,
    changed,
    signers,
  };
}
