// Tells a bundle from any other archive. What is left out of a change as a bundle must not be able to carry code.
import type { Manifest } from '../contracts/manifest-schema.ts';
import { partsOf } from '../contracts/references.ts';
import { readEvidence } from '../contracts/reading.ts';
import { BUNDLE_FOLDER, isBundlePath, STORE_FOLDERS, storePath } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import type { ByteArray } from '../encoding/bytes.ts';
import { LIMITS } from '../limits.ts';
import { Refusal, RunContext } from '../run-context.ts';
import { membersOf } from '../sources/archive/open.ts';
import type { FolderInput } from '../sources/input.ts';
import { memoryFile } from '../sources/memory.ts';

const FOLDERS = Object.values(STORE_FOLDERS).join('|');
const MEMBER = new RegExp(String.raw`^(?:${FOLDERS})/sha256/([0-9a-f]{64})\.(?:intent|json((?:\.\d+)?\.sig)?)$`);
const SIGNATURE = /^-----BEGIN SSH SIGNATURE-----\r?\n[A-Za-z0-9+/=\r\n]+-----END SSH SIGNATURE-----\s*$/;
/** Room for a manifest at its limit, and its base. */
const MOST_BYTES = 2 * LIMITS.jsonBytes;

/** Undefined for a damaged archive, and at the first member that is not expected. `index` counts the files before it. */
async function filesIn(bytes: Uint8Array, isExpected: (path: string, index: number) => boolean, context: RunContext) {
  const files = new Map<string, ByteArray>();
  let room = MOST_BYTES;
  try {
    for await (const member of await membersOf(memoryFile('', bytes).bytes, context, true)) {
      const path = member.name.replace(/^\.\//, '');
      if (member.kind === 'folder') continue;
      if (member.kind !== 'file' || !isExpected(path, files.size) || files.has(path) || (room -= member.size) < 0)
        return undefined;
      files.set(path, (await member.read()).slice());
    }
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
  return files;
}

export const isStorePath = (path: string) => MEMBER.test(path);

export interface BundleContent {
  /** By their path in a store. */
  files: Map<string, ByteArray>;
  verdicts: Verdict[];
}

/** Undefined unless each file is at its own address, and is a verdict or belongs with one that is here. */
async function verdictsAmong(files: ReadonlyMap<string, ByteArray>, { hasher }: RunContext) {
  const verdicts: Verdict[] = [];
  const manifests = new Map<string, Manifest>();
  const parts: string[] = [];
  for (const [path, bytes] of files) {
    const [, address = '', signatureSuffix] = MEMBER.exec(path) ?? [];
    if (signatureSuffix) {
      if (!SIGNATURE.test(new TextDecoder().decode(bytes)) || !files.has(storePath('verdict', address)))
        return undefined;
    } else if (path === storePath('intent', address) || path === storePath('receipt', address)) {
      if ((await hasher.digest(bytes)) !== address) return undefined;
      parts.push(path);
    } else {
      const reading = await readEvidence(bytes, hasher);
      if (reading.kind !== 'verdict' && reading.kind !== 'manifest') return undefined;
      if (!reading.digest || path !== storePath(reading.kind, reading.digest)) return undefined;
      if (reading.kind === 'verdict' && reading.verdict) verdicts.push(reading.verdict);
      else if (reading.kind === 'manifest' && reading.manifest) manifests.set(address, reading.manifest);
      else return undefined;
    }
  }
  const belonging = new Set(
    verdicts.flatMap((each) => partsOf(each, manifests.get(each.subject_manifest_digest))).map(({ path }) => path),
  );
  parts.push(...Array.from(manifests.keys(), (digest) => storePath('manifest', digest)));
  return verdicts.length > 0 && parts.every((path) => belonging.has(path)) ? verdicts : undefined;
}

/** Undefined for a damaged archive, or one that holds anything but evidence. */
export async function readBundle(bytes: Uint8Array, context = new RunContext()): Promise<BundleContent | undefined> {
  const files = await filesIn(bytes, (path) => MEMBER.test(path), context);
  const verdicts = files && (await verdictsAmong(files, context));
  return verdicts && { files, verdicts };
}

/** The bundle that is an archive's only file, as a CI system wraps what a job uploads. */
export async function readWrappedBundle(bytes: Uint8Array, context = new RunContext()) {
  const files = await filesIn(bytes, (_, index) => index === 0, context);
  const [inner] = files?.values() ?? [];
  return inner && readBundle(inner, context);
}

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

/** The paths of the files under a project's `.evidence/` that are named like bundles. */
export async function bundlePathsIn(project: FolderInput): Promise<string[]> {
  const isFolder = (await project.list('')).some(({ name, kind }) => name === BUNDLE_FOLDER && kind === 'folder');
  const files = isFolder ? (await project.list(BUNDLE_FOLDER)).filter(({ kind }) => kind === 'file') : [];
  return files.map(({ name }) => `${BUNDLE_FOLDER}/${name}`).filter(isBundlePath);
}

/** The digests of the verdicts in a project's bundles, apart from those at the paths in `except`. */
export async function verdictsInBundlesOf(project: FolderInput, except: readonly string[] = []): Promise<Set<string>> {
  const digests = new Set<string>();
  for (const path of await bundlePathsIn(project)) {
    if (except.includes(path)) continue;
    for (const digest of await verdictsInBundle(await (await project.open(path)).read())) digests.add(digest);
  }
  return digests;
}
