// The checks on what was supplied besides the selected verdicts' own evidence.
import { uniqueBy } from '../collections.ts';
import { sealedAmong, sealedVerdict, selectedAmong } from '../discover/evidence.ts';
import { withRole } from '../discover/loose-roles.ts';
import type { Discovery } from '../discover/resolve.ts';
import { inFile, isInTree, type Document, type LooseFile } from '../inputs/load-files.ts';
import { allStores } from '../inputs/read-inputs.ts';
import { isStore } from '../inputs/stores.ts';
import { fileName, addressIn } from '../paths.ts';
import { isIn, isOk, problemsAmong, unchecked, type Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import type { Input } from '../sources/input.ts';
import { checkIntentAddress, wrongIntent } from './intent.ts';
import { checkVerdictFiles } from './verdict-selection.ts';

function notAVerdict(file: Document): Check[] {
  const [problem] = file.reading.kind === 'broken' ? file.reading.checks : [];
  const why = problem ? ` ${problem.message}` : ' It has no "schema_version": "verdict.v2".';
  const hint =
    'A failed download often saves an error page under the file’s name. Get the verdict again, or leave this file out.';
  return inFile(file, [unchecked('input.format', `This is named like a verdict, but it is not one.${why}`, { hint })]);
}

const checkInvalidVerdict = (file: Document) =>
  ['broken', 'unsupported'].includes(file.reading.kind) ? inFile(file, file.reading.checks) : notAVerdict(file);

async function checkLooseFiles({ roles }: Discovery, context: RunContext): Promise<Check[]> {
  const files = [...roles.keys()];
  const checks: Check[][] = [];
  // Manifests with one digest can still differ in `git_metadata`, so only sound ones count as copies.
  const contentOf = ({ reading, digest }: LooseFile) =>
    ('digest' in reading && reading.checks.every(isOk) && reading.digest) || digest;
  for (const file of uniqueBy(files, (each) => [roles.get(each), contentOf(each)].join())) {
    const role = roles.get(file);
    if (role === 'would-be-verdict') checks.push(notAVerdict(file));
    else if (role === file.reading.kind && role !== 'verdict') checks.push(inFile(file, file.reading.checks));
  }
  for (const file of uniqueBy(files, ({ name, digest }) => digest + name))
    checks.push(await checkIntentAddress(file, context));
  return checks.flat();
}

/** Someone who supplies an intent believes that it was judged. If none was, finding the right one does not excuse it. */
async function checkStrayIntents({ strayIntents, evidence }: Discovery, context: RunContext): Promise<Check[]> {
  const selected = selectedAmong(evidence.verdicts);
  const wanted = new Set(sealedAmong(selected).map((each) => each.acceptance_digest));
  const reported = new Set(selected.flatMap((each) => each.intent.offered).map((file) => file.digest));
  const stray = wanted.size > 0 ? strayIntents.filter((file) => !reported.has(file.digest)) : [];
  return Promise.all(stray.map((file) => wrongIntent(file, wanted, context)));
}

/**
 * A store's files are checks where the whole store is selected, or where they sit at an address that a selected verdict
 * needs. Otherwise what is wrong with them is an aside: named, and with no effect on the outcome.
 */
async function checkStores({ inputs, selection }: Discovery, pin: string | undefined, context: RunContext) {
  const selected = selectedAmong(selection.verdicts);
  const isPinLost = pin !== undefined && !selected.some((each) => each.reading.digest);
  const needed = new Set([
    ...selected.map((each) => sealedVerdict(each)?.acceptance_digest),
    ...(isPinLost ? [pin] : []),
  ]);
  const checks: (readonly Check[])[] = [];
  const asides: (readonly Check[])[] = [];
  const sort = (counts: boolean, found: readonly Check[]) => (counts ? checks : asides).push(found);
  for (const store of allStores(inputs)) {
    const isWhole = selection.stores.has(store);
    if (isStore(store) || isWhole || isPinLost) sort(isWhole || isPinLost, store.problems);
    for (const file of store.invalidVerdicts)
      sort(isWhole || needed.has(addressIn(file.name, 'json')), checkInvalidVerdict(file));
    for (const file of store.snapshots)
      sort(isWhole || needed.has(addressIn(file.name, 'intent')), await checkIntentAddress(file, context));
  }
  for (const { problems } of inputs.projectBundles) sort(selection.by === 'project' || isPinLost, problems);
  // A loose verdict that is broken fails even under a pin: the user put it there, and may have read it.
  for (const each of selection.verdicts.filter((verdict) => !verdict.selected)) {
    sort(!each.files.every(isInTree), problemsAmong(checkVerdictFiles(each)));
  }
  return { checks: checks.flat(), asides: problemsAmong(asides.flat()) };
}

export async function checkInputs(discovery: Discovery, pin: string | undefined, context: RunContext) {
  const { inputs, roles } = discovery;
  // An intent that only looks like an archive is no damaged archive.
  const intents = new Set<Input>(withRole(roles, 'intent').map((file) => file.source));
  const stores = await checkStores(discovery, pin, context);
  const checks = [
    ...inputs.trees.flatMap((each) => (intents.has(each.input) ? [] : each.checks)),
    ...inputs.refused.values(),
    ...(await checkLooseFiles(discovery, context)),
    ...(await checkStrayIntents(discovery, context)),
    ...stores.checks,
  ];
  return { checks, asides: stores.asides };
}

/** A file that the search could not read matters only while something that it could have been is lacking. */
export function searchProblems({ evidence, problems }: Discovery, checks: readonly Check[]): Check[] {
  const isLacking = checks.some((check) => isIn(check, 'part') && !isOk(check));
  const cited = selectedAmong(evidence.verdicts).flatMap((each) => each.cited);
  const lackingNames = new Set(cited.filter(({ found }) => !found).map(({ citation }) => citation.name));
  return uniqueBy(problems, (problem) => problem.file).filter(
    (problem) => isLacking || lackingNames.has(fileName(problem.file ?? '')),
  );
}
