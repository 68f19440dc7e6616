// Works out what each loose file is, and which were supplied in the place of one that a verdict names.
import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { isArtefact, type ArtefactReading } from '../contracts/reading.ts';
import { citationsOf } from '../contracts/references.ts';
import { type ManifestFile, type SuppliedFile, type LooseFile, manifestsAmong } from '../inputs/load-files.ts';
import { isIntentName, isJsonName, isVerdictName, leadingDigest, signedName } from '../inputs/names.ts';
import { joinPath } from '../paths.ts';
import type { RunContext } from '../run-context.ts';
import type { Place } from '../sources/tree.ts';
import { selectedAmong, type IntentFile } from './evidence.ts';
import type { Parts } from './find-parts.ts';
import { isNearCopy } from './near-copy.ts';
import { explainBytes, readIntents } from './read-parts.ts';
import type { Supplied } from './supplied.ts';

export type LooseRole =
  | 'intent'
  | ArtefactReading['kind']
  | 'signature'
  | 'ledger'
  /** A list of allowed signers, which is never used when it comes with the evidence. */
  | 'signers'
  /** A verdict cites it. */
  | 'cited'
  /** It has the digest of a manifest's entry. One loose file is no subject. */
  | 'entry'
  | 'unsupported'
  | 'broken'
  /** It is named like a verdict, and is not one. */
  | 'would-be-verdict'
  | 'ignored';

export type Roles = ReadonlyMap<LooseFile, LooseRole>;

export const withRole = (roles: Roles, ...wanted: LooseRole[]) =>
  [...roles].flatMap(([file, role]) => (wanted.includes(role) ? [file] : []));

/** A ticket is a page of text. Anything longer is not worth reading to find out. */
const LONGEST_TICKET = 2 ** 20;

async function isEditedIntent(file: LooseFile, judged: readonly IntentFile[], context: RunContext): Promise<boolean> {
  if (judged.length === 0 || file.size > LONGEST_TICKET) return false;
  const copy = (await readIntents([file], context))(file).content;
  return judged.some(({ content }) => content && copy && isNearCopy(content, copy));
}

/** The first role that fits, in the order that the inputs contract gives. */
export async function assignRoles(
  supplied: Supplied,
  { index, manifests }: Parts,
  context: RunContext,
): Promise<Roles> {
  const { request, sealed, citedNames, acceptanceDigests, loose, looseManifests } = supplied;
  const citedDigests = new Set(sealed.flatMap(citationsOf).map(({ digest }) => digest));

  const wantedIntents = new Set(sealed.map((verdict) => verdict.acceptance_digest));
  const intentFiles = [...wantedIntents].flatMap((digest) => index.files.get(digest) ?? []);
  const judged = intentFiles.map(await readIntents(intentFiles, context));
  const known = manifestsAmong([...manifests, ...looseManifests]);
  let entries: Set<string> | undefined;
  const entryDigests = () =>
    (entries ??= new Set(known.flatMap((each) => each.entries.filter(isLive).map(({ digest }) => digest))));

  async function roleOf(file: LooseFile): Promise<LooseRole> {
    const { name, digest, reading } = file;
    if (acceptanceDigests.has(digest)) return 'intent';
    if (isArtefact(reading)) return reading.kind;
    if (file.source === request.intent) return 'intent';
    if (citedDigests.has(digest)) return 'cited';
    if (reading.kind === 'signature' || (signedName(name) && leadingDigest(name))) return 'signature';
    if (reading.kind === 'ledger') return 'ledger';
    if (entryDigests().has(digest)) return 'entry';
    if (citedNames.has(name)) return 'cited';
    if (reading.kind === 'unsupported') return 'unsupported';
    if (reading.kind === 'broken' && isJsonName(name)) return 'broken';
    if (isIntentName(name) || (await explainBytes(file, wantedIntents, context))) return 'intent';
    if (await isEditedIntent(file, judged, context)) return 'intent';
    if (file.looksLike === 'signers') return 'signers';
    return isVerdictName(name) && reading.kind !== 'json-schema' ? 'would-be-verdict' : 'ignored';
  }

  const roles = new Map<LooseFile, LooseRole>();
  for (const file of loose) roles.set(file, await roleOf(file));
  return roles;
}

/** Each of these fails a link if the right file is nowhere. */
export interface Offers {
  intents: readonly SuppliedFile[];
  /** The user named the intent, so no file but those in `intents` is tried. */
  isIntentNamed: boolean;
  manifests: readonly ManifestFile[];
  /** Files that have no other place in the evidence, and so may be a wrong copy of a cited one. */
  unplaced: readonly SuppliedFile[];
}

/** A manifest's entry that shares a cited file's name is a file of the project, not a wrong copy of the cited one. */
function isEntry({ source }: SuppliedFile, manifests: readonly Manifest[], subject?: Place): boolean {
  if (!('tree' in source)) return false;
  const tops = source.tree === subject?.tree ? [subject.top] : source.tree.tops;
  return manifests.some(({ entries }) =>
    entries.some(({ path }) => tops.some((top) => joinPath(top, path) === source.path)),
  );
}

export function offersAmong(supplied: Supplied, { index, manifests, subject }: Parts, roles: Roles): Offers {
  const { request, selection, sealed, citedNames, acceptanceDigests, loose, looseManifests } = supplied;
  const citations = sealed.flatMap(citationsOf);

  const verdictFiles = selectedAmong(selection.verdicts).flatMap((each) => each.files);
  const placed = new Set([...citations, ...manifests, ...verdictFiles].map(({ digest }) => digest));
  const looseEntries = new Set<SuppliedFile>(withRole(roles, 'entry'));
  const known = manifestsAmong([...manifests, ...looseManifests]);
  return {
    intents: request.intent ? loose.filter((file) => file.source === request.intent) : withRole(roles, 'intent'),
    isIntentNamed: request.intent !== undefined,
    manifests: looseManifests,
    unplaced: index.seen
      .filter(({ name, digest }) => citedNames.has(name) && !placed.has(digest) && !acceptanceDigests.has(digest))
      .filter((file) => !looseEntries.has(file) && !isEntry(file, known, subject.place)),
  };
}
