import { checkEvidence } from './checks/evidence.ts';
import { checkInputs, searchProblems } from './checks/inputs.ts';
import { checkLedgers } from './checks/ledger.ts';
import { checkMemoryFolders, type ReviewTest } from './checks/memory.ts';
import { outcomeOf } from './checks/outcome.ts';
import { checkExpected, checkPresence, checkReports, checkResults, resultsToShow } from './checks/verdict-selection.ts';
import { checkChangedPaths, withTieSettled } from './checks/subjects.ts';
import { uniqueBy } from './collections.ts';
import { withRole } from './discover/loose-roles.ts';
import { discover, type Discovery } from './discover/resolve.ts';
import { filesSentTogether } from './discover/sent-together.ts';
import { InputCache } from './inputs/load-files.ts';
import { allStores, readInputs, type Inputs } from './inputs/read-inputs.ts';
import { checkRequest, type VerifyRequest } from './inputs/request.ts';
import { addressIn } from './paths.ts';
import { describeInputs } from './report/input-records.ts';
import { reviewIn } from './report/page-review.ts';
import { describeEvidence, describeManifest, filesOf } from './report/records.ts';
import type { Verification } from './report/verification.ts';
import { withHint } from './rules/check.ts';
import { Refusal, RunContext, type RunOptions } from './run-context.ts';
import { parseAllowedSigners } from './signatures/allowed-signers.ts';
import { memoryFile } from './sources/memory.ts';

const hasEvidence = ({ evidence, roles }: Discovery) =>
  evidence.verdicts.length + withRole(roles, 'manifest', 'report', 'ledger', 'results').length > 0 ||
  [...roles.keys()].some((file) => addressIn(file.name, 'intent'));

/** Beside a verdict or a manifest, a memory folder is a tree like any other. */
function checkMemory({ inputs: { stores }, evidence }: Discovery, context: RunContext) {
  const isAlone = evidence.verdicts.length + evidence.manifests.length === 0;
  const options = { hasher: context.hasher, signal: context.signal };
  const isReviewOf: ReviewTest = async (bundle, page) =>
    reviewIn(await verify({ inputs: [memoryFile('review.tar.gz', bundle)] }, options), page) !== undefined;
  return checkMemoryFolders(isAlone ? stores.map(({ tree }) => tree) : [], isReviewOf, context);
}

/** Only a first look shows which tree is the subject, and so which others are loose files that were sent together. */
async function readAndDiscover(request: VerifyRequest, cache: InputCache, context: RunContext) {
  const look = async (inputs: Inputs) => withTieSettled(await discover(inputs, request, context), context);
  const first = await look(await readInputs(request, cache, context));
  const { files, emptied } = await filesSentTogether(first.inputs, first.evidence.subject, context);
  if (files.length === 0) return { discovery: first, emptied };
  const inputs = await readInputs({ ...request, inputs: [...request.inputs, ...files] }, cache, context, emptied);
  return { discovery: await look(inputs), emptied };
}

async function run(request: VerifyRequest, cache: InputCache, context: RunContext): Promise<Verification> {
  const { expect, changed } = request;
  const signers = request.signers === undefined ? undefined : parseAllowedSigners(request.signers);
  const { discovery, emptied } = await readAndDiscover(request, cache, context);
  const { inputs, evidence, roles } = discovery;

  const ofInputs = await checkInputs(discovery, expect, context);
  const results = await checkEvidence(evidence, { changed, signers }, context);
  const ledgers = await checkLedgers(withRole(roles, 'ledger'), context);
  const memory = await checkMemory(discovery, context);
  const found = [
    ...ofInputs.checks,
    ...ledgers.checks,
    ...[...memory.values()].flat(),
    checkPresence(evidence.verdicts, inputs.stores.length > 0),
    ...checkExpected(evidence.verdicts, expect),
    ...checkReports(evidence.verdicts, withRole(roles, 'report')),
    ...checkResults(evidence.verdicts, withRole(roles, 'results')),
    ...results.checks,
    ...(changed ? await checkChangedPaths(evidence.subject, results.subjects, changed, context) : []),
    ...searchProblems(discovery, results.checks),
  ];
  // The search and the comparison may both have failed to read one file.
  const checks = uniqueBy(found, (check) => (check.rule === 'input.unreadable' ? check.file : check));

  const inStores = allStores(inputs).flatMap((store) => [...store.invalidVerdicts, ...store.snapshots]);
  return {
    outcome: outcomeOf(checks, hasEvidence(discovery) || memory.size > 0),
    checks: checks.map(withHint),
    asides: ofInputs.asides.map(withHint),
    inputs: describeInputs(discovery, new Set([...memory.keys(), ...emptied])),
    ...describeEvidence(evidence, results),
    otherManifests: discovery.otherManifests.map((each) => describeManifest(each, results)),
    ledgers: ledgers.results,
    tested: evidence.verdicts.length === 0 ? resultsToShow(withRole(roles, 'results')) : undefined,
    expected: expect,
    files: [...roles.keys(), ...filesOf(evidence), ...inStores],
    places: {
      subject: evidence.subject.place,
      others: inputs.stores.flatMap(({ tree }) => tree.tops.map((top) => ({ tree, top }))),
    },
  };
}

/**
 * Remembers what it has read of each input object, so a further request costs only the new inputs. To have a file read
 * again, make a new input for it. Let one request settle before making the next.
 *
 * @example
 * ```ts
 * import { memoryFile, Verifier } from 'agentops-evidence';
 *
 * const verifier = new Verifier();
 * const intent = memoryFile('intent.md', '# Greet\n');
 * await verifier.verify({ inputs: [intent] });
 * ```
 */
export class Verifier {
  readonly #cache = new InputCache();

  /** Whatever is wrong with the evidence is in the result. It rejects only a wrong request, or when cancelled. */
  async verify(request: VerifyRequest, options?: RunOptions): Promise<Verification> {
    checkRequest(request, options);
    const context = new RunContext(options);
    // A folder proves to be past a limit only as it is read. It is then left out, and the run starts over.
    for (let foldersLeft = request.inputs.length + 1; ; foldersLeft--) {
      try {
        return await run({ ...request, expect: request.expect?.toLowerCase() }, this.#cache, context);
      } catch (error) {
        if (!(error instanceof Refusal) || foldersLeft === 0) throw error;
      }
    }
  }
}

/**
 * Checks that verdicts, intents, manifests and files agree. Gate on `exitCodeOf`, since an intact FAIL is `consistent`.
 *
 * @example
 * ```ts
 * import { exitCodeOf, verify } from 'agentops-evidence';
 * import { diskInput } from 'agentops-evidence/node';
 *
 * const verification = await verify({ inputs: [diskInput('evidence.tar.gz')], subject: diskInput('.') });
 * process.exitCode = exitCodeOf(verification);
 * ```
 */
export function verify(request: VerifyRequest, options?: RunOptions): Promise<Verification> {
  return new Verifier().verify(request, options);
}
