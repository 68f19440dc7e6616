// The second step decides which input is what. It makes no check.
import { uniqueBy } from '../collections.ts';
import type { ManifestFile, SuppliedFile } from '../inputs/load-files.ts';
import type { Inputs } from '../inputs/read-inputs.ts';
import type { VerifyRequest } from '../inputs/request.ts';
import type { Check } from '../rules/check.ts';
import type { RunContext } from '../run-context.ts';
import { assemble, pairSignatures } from './assemble.ts';
import type { Evidence, ManifestEvidence } from './evidence.ts';
import { findParts } from './find-parts.ts';
import { assignRoles, withRole, offersAmong, type Roles } from './loose-roles.ts';
import { sortSupplied, type Selection, type Supplied } from './supplied.ts';

export interface Discovery {
  readonly inputs: Inputs;
  readonly evidence: Evidence;
  readonly selection: Selection;
  readonly roles: Roles;
  /** Loose intents that belong to no supplied verdict. */
  readonly strayIntents: readonly SuppliedFile[];
  /** Loose manifests that nothing names. */
  readonly otherManifests: readonly ManifestEvidence[];
  /** What the search could not read. */
  readonly problems: readonly Check[];
}

function unnamedManifests({ looseManifests }: Supplied, { verdicts, manifests }: Evidence): ManifestFile[] {
  const named = [...manifests, ...verdicts.flatMap((each) => each.manifest.found ?? [])];
  const digests = new Set(named.flatMap(({ file, base }) => [file.reading.digest, base.found?.reading.digest]));
  const others = looseManifests.filter(({ reading }) => !reading.digest || !digests.has(reading.digest));
  return uniqueBy(others, (file) => file.reading.digest ?? file.digest);
}

export async function discover(
  inputs: Inputs,
  request: VerifyRequest,

  context: RunContext,
): Promise<Discovery> {
  const supplied = await sortSupplied(inputs, request, context);
  const parts = await findParts(supplied, context);
  const roles = await assignRoles(supplied, parts, context);
  const offers = offersAmong(supplied, parts, roles);
  const signaturesOf = await pairSignatures(supplied, withRole(roles, 'signature'), context);
  const { evidence, withBase } = await assemble(supplied.selection.verdicts, parts, signaturesOf, offers, context);
  return {
    inputs,
    evidence,
    selection: supplied.selection,
    roles,
    strayIntents: uniqueBy(offers.intents, (file) => file.digest).filter(
      (file) => !supplied.acceptanceDigests.has(file.digest),
    ),
    otherManifests: unnamedManifests(supplied, evidence).map(withBase),
    problems: parts.index.problems,
  };
}
