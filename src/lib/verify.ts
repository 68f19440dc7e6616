import { checkInputs } from './checks/inputs.ts';
import { spareIntents } from './checks/intent.ts';
import { linkChains } from './checks/link.ts';
import { checkQuestion } from './checks/verdict-selection.ts';
import { checkChangedPaths } from './checks/subjects.ts';
import { isFailed, isOk, withHint, type Check } from './rules/check.ts';
import { uniqueBy } from './collections.ts';
import { addressIn } from './paths.ts';
import type { VerifyRequest } from './request.ts';
import { castRoles, type Cast } from './discover/resolve.ts';
import { describeInputs } from './report/input-records.ts';
import { readSupply } from './inputs/read-inputs.ts';
import { Trees } from './inputs/open-trees.ts';
import type { Outcome, Verification } from './verification.ts';
import { Refusal, RunContext, type RunOptions } from './run-context.ts';

function outcomeOf(checks: readonly Check[], { verdicts, roles }: Cast): Outcome {
  if (checks.some(isFailed)) return 'inconsistent';
  const readEvidence = [...roles].some(
    ([file, role]) => role === 'manifest' || role === 'report' || addressIn(file.name, 'intent'),
  );
  if (verdicts.length === 0 && !readEvidence) return 'unchecked';
  return checks.every(isOk) ? 'consistent' : 'incomplete';
}

/** A file that the search for partners could not read matters only while a partner is lacking. */
function searchProblems(cast: Cast, checks: readonly Check[]): Check[] {
  const isLacking = checks.some((check) => /^chain\.(intent|manifest|base)$/.test(check.rule) && !isOk(check));
  const citedNames = new Set(
    cast.citations.filter(({ digest }) => !cast.partners.files.has(digest)).map(({ name }) => name),
  );
  return [...cast.partners.problems.values()].filter(
    (problem) => isLacking || citedNames.has(problem.file?.split('/').at(-1) ?? ''),
  );
}

async function run(request: VerifyRequest, trees: Trees, context: RunContext): Promise<Verification> {
  const cast = await castRoles(await readSupply(request, trees, context), context);
  const inputs = await checkInputs(cast, context);
  const { checks: links, ...records } = await linkChains(cast, context);
  const found = [
    ...inputs.checks,
    ...checkQuestion(cast),
    ...links,
    ...(await checkChangedPaths(cast, records.manifests)),
    ...searchProblems(cast, links),
  ];
  const checks = uniqueBy(found, (check) => (check.rule === 'input.unreadable' ? check.file : check));
  const { place } = cast.subject;
  return {
    outcome: outcomeOf(checks, cast),
    checks: checks.map(withHint),
    asides: [...(await spareIntents(cast, links, context)), ...inputs.asides].map(withHint),
    inputs: describeInputs(cast),
    ...records,
    subject: place && { name: place.tree.input.name, top: place.top },
    rivals: cast.subject.rivals.map((tree) => tree.input.name),
  };
}

/**
 * Remembers what it has read of each input object, so a further request costs only the new inputs. To have a file read
 * again, make a new input for it. Let one request settle before making the next.
 */
export class Verifier {
  readonly #trees = new Trees();

  /** Rejects only when cancelled. Whatever is wrong with the input is in the result. */
  async verify(request: VerifyRequest, options?: RunOptions): Promise<Verification> {
    const context = new RunContext(options);
    // A folder proves to be past a limit only as it is read. It is then left out, and the run starts over.
    for (let foldersLeft = request.inputs.length + 1; ; foldersLeft--) {
      try {
        return await run(request, this.#trees, context);
      } catch (error) {
        if (!(error instanceof Refusal) || foldersLeft === 0) throw error;
      }
    }
  }
}

export function verify(request: VerifyRequest, options?: RunOptions): Promise<Verification> {
  return new Verifier().verify(request, options);
}
