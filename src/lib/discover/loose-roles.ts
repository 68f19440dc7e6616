import { remember, rememberAsync } from '../collections.ts';
import { isArtefact } from '../contracts/reading.ts';
import type { Citation } from '../contracts/references.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import type { Cause } from '../rules/causes.ts';
import { BUFFER_BYTES } from '../limits.ts';
import type { Input } from '../sources/input.ts';
import { findByteChange } from '../encoding/byte-changes.ts';
import type { RunContext } from '../run-context.ts';
import { isIntentName, isJsonName, isVerdictName } from '../inputs/names.ts';
import { readAgain, type LooseFile, type SuppliedFile } from '../inputs/load-files.ts';

export type LooseRole =
  | 'intent'
  | 'verdict'
  | 'manifest'
  | 'report'
  | 'receipt'
  /** A verdict cites it. */
  | 'cited'
  /** It has the digest of a manifest's entry. One loose file is no subject. */
  | 'entry'
  | 'unsupported'
  | 'broken'
  /** Named like a verdict, and not one. */
  | 'would-be-verdict'
  | 'ignored';

/** What the verdicts and manifests say of other files. */
export interface Clues {
  /** Of every verdict supplied. */
  acceptanceDigests: ReadonlySet<string>;
  /** Of the verdicts in question. */
  wantedIntents: ReadonlySet<string>;
  citations: readonly Citation[];
  manifests: readonly Manifest[];
  namedIntent?: Input;
}

const byteChanges = new WeakMap<object, Map<string, Cause | null>>();

/** Which byte change would give the file one of the wanted digests. */
export async function explainBytes(
  file: SuppliedFile,
  wanted: ReadonlySet<string>,
  context: RunContext,
): Promise<Cause | undefined> {
  const known = remember(byteChanges, file, () => new Map<string, Cause | null>());
  const cause = await rememberAsync(known, [...wanted].join(), async () => {
    let found: Cause | undefined;
    await readAgain(
      [file],
      context,
      async (_, content) => void (found = await findByteChange(content.stream(), wanted, context.hasher)),
    );
    return found ?? null;
  });
  return cause ?? undefined;
}

/** The first role that fits, in the order that the inputs contract gives. */
export async function assignRoles(
  files: readonly LooseFile[],
  clues: Clues,
  context: RunContext,
): Promise<Map<LooseFile, LooseRole>> {
  const cited = new Set(clues.citations.flatMap(({ name, digest }) => [name, digest]));
  let entries: Set<string> | undefined;
  const entryDigests = () =>
    (entries ??= new Set(
      clues.manifests.flatMap((manifest) => manifest.entries.map((entry) => ('digest' in entry ? entry.digest : ''))),
    ));

  async function roleOf(file: LooseFile): Promise<LooseRole> {
    const { name, digest, reading } = file;
    if (clues.acceptanceDigests.has(digest)) return 'intent';
    if (isArtefact(reading)) return reading.kind;
    if (file.source === clues.namedIntent) return 'intent';
    if (cited.has(name) || cited.has(digest)) return 'cited';
    if (entryDigests().has(digest)) return 'entry';
    if (reading.kind === 'unsupported') return 'unsupported';
    if (reading.kind === 'broken' && isJsonName(name)) return 'broken';
    if (isIntentName(name)) return 'intent';
    const worthTrying = clues.wantedIntents.size > 0 && file.size <= BUFFER_BYTES;
    if (worthTrying && (await explainBytes(file, clues.wantedIntents, context))) return 'intent';
    return isVerdictName(name) ? 'would-be-verdict' : 'ignored';
  }

  const roles = new Map<LooseFile, LooseRole>();
  for (const file of files) roles.set(file, await roleOf(file));
  return roles;
}
