// Tells a bundle from any other archive. What is left out of a change as a bundle must not be able to carry code.
import { readEvidence } from '../contracts/reading.ts';
import { citationsOf } from '../contracts/references.ts';
import { STORE_FOLDERS, storePath } from '../contracts/store-layout.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import { LIMITS } from '../limits.ts';
import { Refusal, RunContext } from '../run-context.ts';
import { membersOf } from '../sources/archive/open.ts';
import { memoryFile } from '../sources/memory.ts';

const FOLDERS = Object.values(STORE_FOLDERS).join('|');
const MEMBER = new RegExp(String.raw`^(?:${FOLDERS})/sha256/([0-9a-f]{64})\.(?:intent|json((?:\.\d+)?\.sig)?)$`);
const SIGNATURE = /^-----BEGIN SSH SIGNATURE-----\r?\n[A-Za-z0-9+/=\r\n]+-----END SSH SIGNATURE-----\s*$/;
/** Room for a manifest at its limit, and its base. */
const MOST_BYTES = 2 * LIMITS.jsonBytes;

/** Undefined at the first member that no store would hold. */
async function filesAtStorePaths(bytes: Uint8Array, context: RunContext) {
  const files = new Map<string, ByteArray>();
  let room = MOST_BYTES;
  for await (const member of await membersOf(memoryFile('', bytes).bytes, context, true)) {
    const path = member.name.replace(/^\.\//, '');
    if (member.kind === 'folder') continue;
    if (member.kind !== 'file' || !MEMBER.test(path) || files.has(path) || (room -= member.size) < 0) return undefined;
    files.set(path, (await member.read()).slice());
  }
  return files;
}

/** Whether each file is at its own address, and is a verdict or something that a verdict here leads to. */
async function holdsOnlyEvidence(files: ReadonlyMap<string, ByteArray>, { hasher }: RunContext): Promise<boolean> {
  const present = new Set<string>();
  const named = new Set<string>();
  for (const [path, bytes] of files) {
    const [, address = '', signatureSuffix] = MEMBER.exec(path) ?? [];
    if (signatureSuffix) {
      if (!SIGNATURE.test(new TextDecoder().decode(bytes)) || !files.has(storePath('verdict', address))) return false;
      continue;
    }
    present.add(path);
    if (path === storePath('intent', address) || path === storePath('receipt', address)) {
      if ((await hasher.digest(bytes)) !== address) return false;
      continue;
    }
    const reading = await readEvidence(bytes, hasher);
    if (reading.kind !== 'verdict' && reading.kind !== 'manifest') return false;
    if (!reading.digest || path !== storePath(reading.kind, reading.digest)) return false;
    if (reading.kind === 'manifest') {
      if (!reading.manifest) return false;
      named.add(storePath('manifest', reading.manifest.base_manifest_digest ?? ''));
    } else {
      const { verdict } = reading;
      if (!verdict) return false;
      named.add(path).add(storePath('intent', verdict.acceptance_digest));
      named.add(storePath('manifest', verdict.subject_manifest_digest));
      for (const { digest } of citationsOf(verdict)) named.add(storePath('receipt', digest));
    }
  }
  return present.size > 0 && [...present].every((path) => named.has(path));
}

/** A bundle's files by their path in a store. Undefined for a damaged archive, or one that holds anything else. */
export async function readBundle(bytes: Uint8Array, context = new RunContext()) {
  try {
    const files = await filesAtStorePaths(bytes, context);
    return files && (await holdsOnlyEvidence(files, context)) ? files : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The bundle that is an archive's only file, as a CI system wraps what a job uploads. */
export async function readWrappedBundle(bytes: Uint8Array, context = new RunContext()) {
  let inner: ByteArray | undefined;
  try {
    for await (const member of await membersOf(memoryFile('', bytes).bytes, context, true)) {
      if (member.kind === 'folder') continue;
      if (inner || member.kind !== 'file' || member.size > MOST_BYTES) return undefined;
      inner = (await member.read()).slice();
    }
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
  return inner && readBundle(inner, context);
}

export const isBundle = async (bytes: Uint8Array) => (await readBundle(bytes)) !== undefined;

/** The digests that a bundle's verdicts are named by. It checks nothing, so that a thousand bundles cost little. */
export async function verdictsInBundle(bytes: Uint8Array): Promise<string[]> {
  const digests: string[] = [];
  try {
    for await (const { name } of await membersOf(memoryFile('', bytes).bytes, new RunContext(), false)) {
      const [path, digest = ''] = MEMBER.exec(name.replace(/^\.\//, '')) ?? [];
      if (path === storePath('verdict', digest)) digests.push(digest);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return digests;
}
