// The checks that each supplied file earns by itself, before any link is followed.
import { CAUSES } from '../rules/causes.ts';
import { failed, isOk, ok, unchecked, type Check } from '../rules/check.ts';
import { uniqueBy } from '../collections.ts';
import { checkVerdictAddress } from '../contracts/verdict.ts';
import { addressIn } from '../paths.ts';
import type { Cast } from '../discover/resolve.ts';
import { explainBytes } from '../discover/loose-roles.ts';
import { sealedVerdict, type SuppliedVerdict } from '../discover/select-verdicts.ts';
import { inFile, unreadableCheck, type Document, type LooseFile, type SuppliedFile } from '../inputs/load-files.ts';
import type { RunContext } from '../run-context.ts';

export function verdictChecks({ files, reading }: SuppliedVerdict): Check[] {
  return files.flatMap((file, index) =>
    inFile(file, [...(index === 0 ? reading.checks : []), ...checkVerdictAddress(file.name, reading)]),
  );
}

/** Whether the verdict, in at least one of its files, passes every rule of its own. */
export function isIntact({ files, reading }: SuppliedVerdict): boolean {
  return reading.checks.every(isOk) && files.some((file) => checkVerdictAddress(file.name, reading).every(isOk));
}

async function checkIntentAddress(file: SuppliedFile, context: RunContext): Promise<Check[]> {
  const address = addressIn(file.name, 'intent');
  if (!address) return [];
  if (address === file.digest)
    return [ok('intent.address', 'The intent is named by its digest.', { file: file.label })];
  const cause = await explainBytes(file, new Set([address]), context);
  const message = `The intent’s bytes do not have the digest in its name.${cause ? ` ${CAUSES[cause].proof}` : ''}`;
  return [
    failed('intent.address', message, {
      file: file.label,
      expected: address,
      found: file.digest,
      ...(cause && { cause }),
    }),
  ];
}

function notAVerdict({ reading }: Document): Check {
  const [problem] = reading.kind === 'broken' ? reading.checks : [];
  const why = problem ? ` ${problem.message}` : ' It has no "schema_version": "verdict.v2".';
  const hint =
    'A failed download often saves an error page under the file’s name. Get the verdict again, or leave this file out.';
  return unchecked('input.format', `This is named like a verdict, but it is not one.${why}`, { hint });
}

function impostorChecks(file: Document): Check[] {
  const { kind, checks } = file.reading;
  return inFile(file, kind === 'broken' || kind === 'unsupported' ? checks : [notAVerdict(file)]);
}

async function looseChecks(cast: Cast, context: RunContext): Promise<Check[]> {
  const checks = Array.from(cast.unreadable, ([input, failure]) => [unreadableCheck(input.name, failure)]);
  // Manifests with one digest can still differ in `git_metadata`, so only sound ones count as copies.
  const contentOf = ({ reading, digest }: LooseFile) =>
    ('digest' in reading && reading.checks.every(isOk) && reading.digest) || digest;
  const identity = (file: LooseFile) => [cast.roles.get(file), contentOf(file)].join();
  for (const file of uniqueBy(cast.loose, identity)) {
    const role = cast.roles.get(file);
    if (role === 'would-be-verdict') checks.push(inFile(file, [notAVerdict(file)]));
    else if (role === file.reading.kind && role !== 'verdict') checks.push(inFile(file, file.reading.checks));
  }
  for (const file of uniqueBy(cast.loose, ({ name, digest }) => digest + name))
    checks.push(await checkIntentAddress(file, context));
  return checks.flat();
}

/**
 * A store's files are checks where its verdicts are the question, or where they sit at an address that the question
 * needs. Otherwise what is wrong with them is an aside: named, and with no effect on the outcome.
 */
async function storeChecks(cast: Cast, context: RunContext) {
  const asked = cast.verdicts.filter((each) => each.asked);
  const isWholeQuestion = cast.by === 'stores';
  const isPinLost = cast.by === 'pin' && !asked.some((each) => each.reading.digest);
  const needed = new Set(asked.map((each) => sealedVerdict(each)?.acceptance_digest));
  if (isPinLost) needed.add(cast.request.expect?.toLowerCase());
  const checks: Check[][] = [];
  const asides: Check[][] = [];
  const sort = (isNeeded: boolean, found: Check[]) =>
    isWholeQuestion || isNeeded ? checks.push(found) : asides.push(found.filter((check) => !isOk(check)));
  for (const store of cast.holdings) {
    if (cast.storeTrees.has(store.tree) || isWholeQuestion || isPinLost) sort(isPinLost, store.problems);
    for (const file of store.impostors) sort(needed.has(addressIn(file.name, 'json')), impostorChecks(file));
    for (const file of store.snapshots)
      sort(needed.has(addressIn(file.name, 'intent')), await checkIntentAddress(file, context));
  }
  const history = cast.verdicts.filter((each) => !each.asked).flatMap(verdictChecks);
  return { checks: checks.flat(), asides: [...asides.flat(), ...history.filter((check) => !isOk(check))] };
}

export async function checkInputs(cast: Cast, context: RunContext): Promise<{ checks: Check[]; asides: Check[] }> {
  const stores = await storeChecks(cast, context);
  const verdicts = cast.verdicts.filter((each) => each.asked).flatMap(verdictChecks);
  return {
    checks: [...cast.treeChecks.values(), ...verdicts, ...(await looseChecks(cast, context)), ...stores.checks],
    asides: stores.asides,
  };
}
