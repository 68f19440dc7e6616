// Turns a validator's draft into a verdict.v2. It can lower the result, and never raises it.
import { isFailed } from '../lib/rules/check.ts';
import { NOT_BLANK, type Result } from '../lib/contracts/fields.ts';
import type { Verdict } from '../lib/contracts/verdict-schema.ts';
import { checkPass, readVerdict, sealVerdict } from '../lib/contracts/verdict.ts';
import { isObject, type JsonObject } from '../lib/encoding/json-object.ts';
import { parseJson } from '../lib/encoding/json.ts';
import { problemsIn, readArgument } from './arguments.ts';
import { nodeHasher } from '../node/disk/hasher.ts';
import { Failure, given } from './failure.ts';
import { warn } from './terminal/streams.ts';

export interface RuntimeFacts {
  authorContextId: string;
  validatorContextId: string;
  freshnessSource: 'runtime' | 'caller';
  freshnessAttesterId: string;
  scopeResult: Result;
}

type Digests = Pick<Verdict, 'acceptance_digest' | 'subject_manifest_digest'>;

const DRAFT_HINT =
  'A draft is a JSON object with verdict, criteria, findings, evidence_refs, checked, not_checked and validated_at.';

const named = (id: string) => (NOT_BLANK.test(id) ? id : null);

function fieldsFrom(facts: RuntimeFacts, digests: Digests) {
  const attester = named(facts.freshnessAttesterId);
  return {
    schema_version: 'verdict.v2',
    ...digests,
    author_context_id: named(facts.authorContextId),
    validator_context_id: named(facts.validatorContextId),
    freshness_attestation: attester && { source: facts.freshnessSource, attester_identity: attester },
  };
}

/** The draft with the runtime's fields in place of its own, not yet sealed. */
async function readDraft(path: string, fields: JsonObject): Promise<Verdict> {
  const refusal = `${given('--draft', path)} is not a valid draft.`;
  const { value: draft, problems } = parseJson(await readArgument('--draft', path));
  if (!isObject(draft) || problems.length > 0) throw new Failure(refusal, DRAFT_HINT, problemsIn(path, problems));

  const bound = { ...draft, ...fields, artifact_digest: '0'.repeat(64) };
  const { verdict, checks } = await readVerdict(bound, nodeHasher, true);
  const faults = problemsIn(path, checks).filter(({ rule }) => !rule.startsWith('verdict.pass.'));
  if (!verdict || faults.length > 0) {
    throw new Failure(
      refusal,
      DRAFT_HINT,
      faults.map((check) => ({ ...check, hint: undefined })),
    );
  }
  for (const key of ['acceptance_digest', 'subject_manifest_digest']) {
    if (draft[key] && draft[key] !== fields[key]) warn(`The draft states another ${key}. The runtime’s replaces it.`);
  }
  return verdict;
}

export function asNotProven(verdict: Verdict, summary: string): Promise<Verdict> {
  warn(`The result becomes NOT_PROVEN. ${summary}`);
  const findings = [...verdict.findings, { id: 'validate.integrity', summary, evidence_refs: ['verdict-store'] }];
  return sealVerdict<Verdict>({ ...verdict, verdict: 'NOT_PROVEN', findings }, nodeHasher);
}

/** These void any result. The PASS rules on identities and freshness would only repeat them. */
function runtimeDoubts(verdict: Verdict, scopeResult: Result): string[] {
  const { author_context_id: author, validator_context_id: validator } = verdict;
  return [
    author === null && 'The author’s context id is blank.',
    validator === null && 'The validator’s context id is blank.',
    author !== null && author === validator && 'The author and the validator are the same context.',
    verdict.freshness_attestation === null && 'Nobody attests that the validator was fresh.',
    scopeResult === 'NOT_PROVEN' && 'The changes were not shown to be within the write scope.',
  ].filter((doubt) => doubt !== false);
}

function unsupportedPass(verdict: Verdict): string[] {
  if (verdict.verdict !== 'PASS') return [];
  const broken = checkPass(verdict).filter((check) => isFailed(check) && !/identities|freshness/.test(check.rule));
  return broken.map((check) => check.message.replace('The verdict is PASS', 'The draft is PASS'));
}

export async function bindDraft(path: string, facts: RuntimeFacts, digests: Digests): Promise<Verdict> {
  let verdict = await readDraft(path, fieldsFrom(facts, digests));
  const outOfScope = facts.scopeResult === 'FAIL';
  const doubts = [...runtimeDoubts(verdict, facts.scopeResult), ...(outOfScope ? [] : unsupportedPass(verdict))];
  if (outOfScope) {
    const summary = 'A path outside the write scope changed.';
    const finding = { id: 'validate.scope', summary, evidence_refs: ['runtime-scope'] };
    verdict = { ...verdict, verdict: 'FAIL', findings: [...verdict.findings, finding] };
    if (doubts.length === 0) warn(`The result becomes FAIL. ${summary}`);
  }
  return doubts.length > 0 ? asNotProven(verdict, doubts.join(' ')) : sealVerdict(verdict, nodeHasher);
}
