import { isLive, type Manifest } from '../contracts/manifest-schema.ts';
import { isArtefact } from '../contracts/reading.ts';
import type { Citation } from '../contracts/references.ts';
import type { LooseFile } from '../inputs/load-files.ts';
import { isIntentName, isJsonName, isVerdictName, leadingDigest, signedName } from '../inputs/names.ts';
import type { RunContext } from '../run-context.ts';
import type { Input } from '../sources/input.ts';
import { explainBytes } from './byte-change.ts';
import type { IntentFile } from './evidence.ts';
import { readIntents } from './read-parts.ts';

export type LooseRole =
  | 'intent'
  | 'verdict'
  | 'manifest'
  | 'report'
  | 'receipt'
  | 'signature'
  | 'ledger'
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
export interface KnownDigests {
  /** Of every verdict supplied. */
  acceptanceDigests: ReadonlySet<string>;
  /** Of the selected verdicts. */
  wantedIntents: ReadonlySet<string>;
  foundIntents: readonly IntentFile[];
  citations: readonly Citation[];
  manifests: readonly Manifest[];
  namedIntent?: Input;
}

/** A ticket is a page of text. Anything longer is not worth reading to find out. */
const LONGEST_TICKET = 2 ** 20;

/** An edited copy keeps the title or the wording of a criterion, whatever its file is called. */
async function isEditedIntent(file: LooseFile, judged: readonly IntentFile[], context: RunContext): Promise<boolean> {
  const intents = judged.flatMap(({ content }) => (content?.parsed.criteria.length ? [content.parsed] : []));
  if (intents.length === 0 || file.size > LONGEST_TICKET) return false;
  const copy = (await readIntents([file], context))(file).content?.parsed;
  if (!copy?.criteria.length) return false;
  const wordings = new Set(copy.criteria.map(({ id, text }) => `${id} ${text}`));
  return intents.some(
    ({ title, criteria }) => title === copy.title || criteria.every(({ id, text }) => wordings.has(`${id} ${text}`)),
  );
}

/** The first role that fits, in the order that the inputs contract gives. */
export async function assignRoles(
  files: readonly LooseFile[],
  known: KnownDigests,
  context: RunContext,
): Promise<ReadonlyMap<LooseFile, LooseRole>> {
  const citedDigests = new Set(known.citations.map(({ digest }) => digest));
  const citedNames = new Set(known.citations.map(({ name }) => name));
  let entries: Set<string> | undefined;
  const entryDigests = () =>
    (entries ??= new Set(known.manifests.flatMap((each) => each.entries.filter(isLive).map(({ digest }) => digest))));

  async function roleOf(file: LooseFile): Promise<LooseRole> {
    const { name, digest, reading } = file;
    if (known.acceptanceDigests.has(digest)) return 'intent';
    if (isArtefact(reading)) return reading.kind;
    if (file.source === known.namedIntent) return 'intent';
    if (citedDigests.has(digest)) return 'cited';
    if (reading.kind === 'signature' || (signedName(name) && leadingDigest(name))) return 'signature';
    if (reading.kind === 'ledger') return 'ledger';
    if (entryDigests().has(digest)) return 'entry';
    if (citedNames.has(name)) return 'cited';
    if (reading.kind === 'unsupported') return 'unsupported';
    if (reading.kind === 'broken' && isJsonName(name)) return 'broken';
    if (isIntentName(name) || (await explainBytes(file, known.wantedIntents, context))) return 'intent';
    if (isVerdictName(name)) return 'would-be-verdict';
    return (await isEditedIntent(file, known.foundIntents, context)) ? 'intent' : 'ignored';
  }

  const roles = new Map<LooseFile, LooseRole>();
  for (const file of files) roles.set(file, await roleOf(file));
  return roles;
}
