// Evidence carried in an address: `#verdict=DIGEST&files=1.` and then base64url of the gzip of a JSON array of files.
// A name with a `/` is a path in a store, and any other is that of a loose file.
import { base64urlnopad } from '@scure/base';
import { gzip } from 'pako';
import * as z from 'zod';
import { concatBytes, utf8, type ByteArray } from '../encoding/bytes.ts';
import { compareCodePoints } from '../encoding/canonical.ts';
import { parseJson } from '../encoding/json.ts';
import { DIGEST } from '../encoding/sha256.ts';
import { errorMaker, EvidenceError, invalidRequest } from '../errors.ts';
import { RunContext } from '../run-context.ts';
import { LINK_CHARACTERS, LINK_UNPACKED_BYTES, type LinkParts } from '../inputs/links.ts';
import { bytesOf, inputOf, scenarioFileSchema, type ScenarioFile, type ScenarioInput } from '../inputs/scenario.ts';
import { Inflater } from '../sources/archive/inflate.ts';
import { amount, byteSize } from '../wording.ts';

const VERSION = '1.';

const filesSchema = z.array(scenarioFileSchema).min(1).max(1000);

/** Undefined if the files do not fit. */
export function packFiles(files: readonly ScenarioFile[]): string | undefined {
  const json = utf8(JSON.stringify(files));
  if (json.length > LINK_UNPACKED_BYTES || !z.validate(filesSchema, files)) return undefined;
  const packed = VERSION + base64urlnopad.encode(gzip(json, { level: 9 }));
  return packed.length <= LINK_CHARACTERS ? packed : undefined;
}

export function fragmentOf({ pin, packed }: LinkParts): string {
  const parts = [pin !== undefined && `verdict=${encodeURIComponent(pin)}`, packed !== undefined && `files=${packed}`];
  return `#${parts.filter(Boolean).join('&')}`;
}

export const linkTo = (site: string, parts: LinkParts) => `${site.replace(/\/?$/, '/')}verify/${fragmentOf(parts)}`;

/** Slack advises at most the first length. GitHub stops rendering a link somewhat past the second. */
export const LINK_LENGTHS = { slack: 4000, github: 10_000 };

/** It writes the page that is sent in place of a link. */
export const PAGE_COMMAND = '`ao-evidence verify BUNDLE --root . --html FILE`';

/** Where a link of this length may not work. Undefined for one that is short enough for anywhere. */
export function longLinkNote({ length }: string): string | undefined {
  if (length <= LINK_LENGTHS.slack) return undefined;
  const limit = length > LINK_LENGTHS.github ? 'GitHub renders or Slack advises' : 'Slack advises';
  return `The link has ${amount(length)} characters, which is more than ${limit}.`;
}

const ASK_FOR_FILES = 'Ask for the link again, or for the bundle.';
const unreadable = errorMaker('link.damaged', ASK_FOR_FILES);

/** A pin that was cut short must not be dropped, which would let any verdict pass for the one that was meant. */
export function checkPin({ pin }: LinkParts) {
  if (pin !== undefined && !DIGEST.test(pin))
    throw unreadable('The link is damaged: it should name a verdict by 64 hex digits.');
}

async function inflateWithinLimit(packed: string): Promise<ByteArray> {
  const chunks: ByteArray[] = [];
  let size = 0;
  const compressed = new Uint8Array(base64urlnopad.decode(packed));
  for await (const chunk of new Inflater('gzip', new RunContext()).inflate([compressed])) {
    if ((size += chunk.length) > LINK_UNPACKED_BYTES)
      throw unreadable(`The link unpacks to more than the limit of ${byteSize(LINK_UNPACKED_BYTES)}.`);
    chunks.push(chunk);
  }
  return concatBytes(chunks);
}

/** The files as inputs: the store, if the link has one, and the loose files. */
function linkInputs(files: readonly ScenarioFile[]): ScenarioInput[] {
  const entries = files
    .filter(({ name }) => name.includes('/'))
    .map(({ name, ...content }) => ({ path: name, ...content }));
  const loose = files.filter(({ name }) => !name.includes('/'));
  return entries.length > 0 ? [{ name: 'link', entries, isBundle: true }, ...loose] : loose;
}

/** The schema lets through base64 with stray bits at its end, and a path that is taken twice. */
function canOpen(files: ScenarioFile[]): boolean {
  try {
    files.forEach(bytesOf);
    linkInputs(files).forEach(inputOf);
    return true;
  } catch {
    return false;
  }
}

/** Rejects with `link.damaged` where the link cannot be read whole. */
export async function unpackFiles(packed: string): Promise<ScenarioFile[]> {
  if (packed.length > LINK_CHARACTERS)
    throw unreadable(`The link is longer than the limit of ${amount(LINK_CHARACTERS)} characters.`);
  if (/^\d+\./.test(packed) && !packed.startsWith(VERSION))
    throw unreadable('The link was made by a newer release.', 'Reload the page or upgrade, or ask for the bundle.');
  const damaged = unreadable('The link is damaged, most likely cut short when it was copied.');
  if (!packed.startsWith(VERSION)) throw damaged;
  const json = await inflateWithinLimit(packed.slice(VERSION.length)).catch((error: unknown) => {
    throw error instanceof EvidenceError ? error : damaged;
  });
  const { value, problems } = parseJson(json);
  if (problems.length > 0 || !z.validate(filesSchema, value) || !canOpen(value)) throw damaged;
  return value;
}

/** A link's label often repeats its start, and is then no second link. */
export function withoutLabels(links: readonly LinkParts[]): LinkParts[] {
  const keyOf = ({ pin = '', packed }: LinkParts) => (packed === undefined ? pin : `${pin}&${packed}`);
  const sorted = links.toSorted((a, b) => compareCodePoints(keyOf(a), keyOf(b)));
  return sorted.filter((link, at) => at === sorted.length - 1 || !keyOf(sorted[at + 1] ?? {}).startsWith(keyOf(link)));
}

/** The one verdict that the links name, as written. */
export function pinIn(links: readonly LinkParts[]): string | undefined {
  const [pin, other] = new Set(withoutLabels(links).flatMap((link) => link.pin ?? []));
  if (other === undefined) return pin;
  throw invalidRequest('The links name different verdicts.', 'Verify them one at a time.');
}

/** What the links hold, as one request. It rejects unless each can be read whole, and they name one verdict. */
export async function openLinks(links: readonly LinkParts[]): Promise<{ inputs: ScenarioInput[]; expect?: string }> {
  const expect = pinIn(links);
  checkPin({ pin: expect });
  const inputs: ScenarioInput[] = [];
  for (const { packed } of withoutLabels(links))
    if (packed !== undefined) inputs.push(...linkInputs(await unpackFiles(packed)));
  return { inputs, expect };
}
