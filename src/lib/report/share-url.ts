// Evidence carried in an address: `1.` and then base64url of the gzip of a JSON array of files.
import { base64urlnopad } from '@scure/base';
import { gzip } from 'pako';
import * as z from 'zod';
import { concatBytes, utf8, type ByteArray } from '../encoding/bytes.ts';
import { canonicalJson } from '../encoding/canonical.ts';
import { parseJson } from '../encoding/json.ts';
import { bytesOf, contentOf, scenarioFileSchema, type ScenarioFile } from '../scenario.ts';
import { Inflater } from '../sources/archive/inflate.ts';
import type { VerdictRecord } from '../verification.ts';
import { amount, byteSize } from '../wording.ts';
import { RunContext } from '../run-context.ts';

/** A GitHub comment holds 65,536 characters, and the link should fit in one with a summary. */
export const LINK_CHARACTERS = 60_000;
export const LINK_UNPACKED_BYTES = 4 * 2 ** 20;
const VERSION = '1.';

const filesSchema = z.array(scenarioFileSchema).min(1).max(16);

/** Its message is for the user. */
export class LinkError extends Error {}

const SEND_FILES = 'Share the files themselves, with the link that only pins the verdict.';

/** The verdict, with its intent and its manifest where they were matched. Throws a `LinkError` if they do not fit. */
export function packLink({ verdict, intent, manifest }: VerdictRecord): string {
  if (!verdict) throw new LinkError('The verdict is malformed.');
  if (intent && !intent.bytes) throw new LinkError(`The intent is too large for a link. ${SEND_FILES}`);
  const files: ScenarioFile[] = [{ name: `${verdict.artifact_digest}.json`, text: `${canonicalJson(verdict)}\n` }];
  if (intent?.bytes) files.push({ name: `${verdict.acceptance_digest}.intent`, ...contentOf(intent.bytes) });
  if (manifest?.manifest) files.push({ name: 'manifest.json', text: `${canonicalJson(manifest.manifest)}\n` });
  const json = utf8(JSON.stringify(files));
  const packed = json.length <= LINK_UNPACKED_BYTES && VERSION + base64urlnopad.encode(gzip(json, { level: 9 }));
  if (packed && packed.length <= LINK_CHARACTERS) return packed;
  throw new LinkError(
    `These files do not fit in a link, which holds ${amount(LINK_CHARACTERS)} characters. ${SEND_FILES}`,
  );
}

async function inflateWithinLimit(packed: string): Promise<ByteArray> {
  const chunks: ByteArray[] = [];
  let size = 0;
  for await (const chunk of new Inflater('gzip', new RunContext()).inflate([
    new Uint8Array(base64urlnopad.decode(packed)),
  ])) {
    if ((size += chunk.length) > LINK_UNPACKED_BYTES) {
      throw new LinkError(
        `The link unpacks to more than the limit of ${byteSize(LINK_UNPACKED_BYTES)}. Ask for the files themselves.`,
      );
    }
    chunks.push(chunk);
  }
  return concatBytes(chunks);
}

/** The schema lets through base64 with stray bits at its end, which the decoder refuses. */
function canDecode(file: ScenarioFile): boolean {
  try {
    bytesOf(file);
    return true;
  } catch {
    return false;
  }
}

/** Rejects with a `LinkError` where the link cannot be read whole. */
export async function unpackLink(packed: string): Promise<ScenarioFile[]> {
  if (packed.length > LINK_CHARACTERS) {
    throw new LinkError(
      `The link is longer than the limit of ${amount(LINK_CHARACTERS)} characters. Ask for the files themselves.`,
    );
  }
  if (/^\d+\./.test(packed) && !packed.startsWith(VERSION)) {
    throw new LinkError(
      'The link was made by a newer release of this verifier. Reload the page, or ask for the files themselves.',
    );
  }
  const damaged = new LinkError(
    'The link is damaged, most likely cut short when it was copied. Ask for it again, or for the files themselves.',
  );
  if (!packed.startsWith(VERSION)) throw damaged;
  const json = await inflateWithinLimit(packed.slice(VERSION.length)).catch((error: unknown) => {
    throw error instanceof LinkError ? error : damaged;
  });
  const { value, problems } = parseJson(json);
  if (problems.length > 0 || !z.validate(filesSchema, value) || !value.every(canDecode)) throw damaged;
  return value;
}
