import { isObject, type JsonObject } from '../encoding/json-object.ts';
import type { Hasher } from '../encoding/sha256.ts';
import { addressIn } from '../paths.ts';
import { failed, ok, problemsOrOk, type Check, type CheckDetail } from '../rules/check.ts';
import type { RuleId } from '../rules/table.ts';
import { count, quote } from '../wording.ts';
import { checkSeal, withSeal, type Seal, type SealState } from './seal.ts';
import { shapeProblems } from './shape.ts';
import { parseTimestamp } from './timestamp.ts';
import { verdictSchema, type Verdict } from './verdict-schema.ts';

const SEAL: Seal<'artifact_digest'> = { rule: 'verdict.digest', field: 'artifact_digest', outside: [] };

export interface VerdictReading extends SealState {
  kind: 'verdict';
  /** Present where the shape holds. */
  verdict?: Verdict;
}

/**
 * Adds a verdict's digest, and checks nothing. To make one from a draft, use `createVerdict`.
 *
 * @example
 * ```ts
 * import { sealVerdict, type Verdict } from 'agentops-evidence';
 *
 * declare const body: Omit<Verdict, 'artifact_digest'>;
 * const { artifact_digest } = await sealVerdict(body);
 * ```
 */
export const sealVerdict = <Body extends object>(body: Body, hasher?: Hasher) => withSeal(body, SEAL, hasher);

function checkTimestamp(time: unknown): Check[] {
  if (typeof time !== 'string') return [];
  if (parseTimestamp(time)) return [ok('verdict.timestamp', 'The time is a real date and time with a zone.')];
  const detail = { pointer: '/validated_at', expected: 'a time such as 2026-09-09T12:00:00Z', found: quote(time) };
  return [failed('verdict.timestamp', 'The time is not a real date and time with a zone.', detail)];
}

/** What is wrong under one of the rules for a PASS. */
type PassFault = CheckDetail & { message: string };

function passRule(rule: RuleId, holds: string, faults: (PassFault | false)[]): Check[] {
  const problems = faults
    .filter((fault) => fault !== false)
    .map(({ message, ...detail }) => failed(rule, message, detail));
  return problemsOrOk(rule, problems, holds);
}

function identityFaults({ author_context_id: author, validator_context_id: validator }: JsonObject) {
  if (typeof author === 'string' && author === validator) {
    const message = 'The author passed their own work.';
    return [
      { message, pointer: '/validator_context_id', expected: 'an id other than the author’s', found: quote(author) },
    ];
  }
  return Object.entries({ author, validator }).map(
    ([role, id]) =>
      id === null && {
        message: `The PASS names no ${role}.`,
        pointer: `/${role}_context_id`,
        expected: 'a context id',
        found: 'null',
      },
  );
}

const isEmpty = (list: unknown) => Array.isArray(list) && list.length === 0;
const NOTHING_LISTED = { expected: 'at least one item', found: 'an empty array' };

/** The PASS rules take the raw object, so that a wrong shape elsewhere does not hide them. */
export function checkPass(verdict: JsonObject): Check[] {
  const criteria = (Array.isArray(verdict.criteria) ? (verdict.criteria as unknown[]) : []).flatMap((item, index) =>
    isObject(item)
      ? [{ item, at: `/criteria/${index}`, name: typeof item.id === 'string' ? quote(item.id) : index }]
      : [],
  );
  const omitted = Array.isArray(verdict.not_checked) ? verdict.not_checked.length : 0;
  const unmet = criteria.map(
    ({ item: { result }, at, name }) =>
      (result === 'FAIL' || result === 'NOT_PROVEN') && {
        message: `The verdict is PASS, but criterion ${name} is not.`,
        pointer: `${at}/result`,
        expected: 'PASS',
        found: result,
      },
  );
  const unsupported = [{ item: verdict, at: '', name: undefined }, ...criteria].map(
    ({ item, at, name }) =>
      isEmpty(item.evidence_refs) && {
        message: `${name === undefined ? 'The PASS' : `Criterion ${name}`} cites no evidence.`,
        pointer: `${at}/evidence_refs`,
        ...NOTHING_LISTED,
      },
  );
  return [
    ...passRule(
      'verdict.pass.identities',
      'The author and the validator are named, and differ.',
      identityFaults(verdict),
    ),
    ...passRule('verdict.pass.freshness', 'The validator’s freshness is attested.', [
      verdict.freshness_attestation === null && {
        message: 'Nobody attests that the validator was fresh.',
        pointer: '/freshness_attestation',
        expected: 'an attestation',
        found: 'null',
      },
    ]),
    ...passRule('verdict.pass.criteria', 'Every criterion is PASS.', unmet),
    ...passRule('verdict.pass.evidence', 'The verdict and each criterion cite evidence.', unsupported),
    ...passRule('verdict.pass.checked', 'The verdict lists what was checked.', [
      isEmpty(verdict.checked) && {
        message: 'The PASS lists nothing as checked.',
        pointer: '/checked',
        ...NOTHING_LISTED,
      },
    ]),
    ...passRule('verdict.pass.not-checked', 'Nothing is listed as not checked.', [
      omitted > 0 && {
        message: 'The PASS leaves part of the acceptance unchecked.',
        pointer: '/not_checked',
        expected: 'an empty array',
        found: count(omitted, 'item'),
      },
    ]),
  ];
}

export async function readVerdict(value: JsonObject, hasher: Hasher, lossy?: boolean): Promise<VerdictReading> {
  const misshapen = shapeProblems('verdict.shape', verdictSchema, value);
  const seal = await checkSeal(value, SEAL, hasher, lossy);
  const passChecks = value.verdict === 'PASS' ? checkPass(value) : [];
  return {
    kind: 'verdict',
    ...seal,
    verdict: misshapen.length ? undefined : (value as Verdict),
    checks: [
      ...problemsOrOk('verdict.shape', misshapen, 'The fields are those of verdict.v2.'),
      ...checkTimestamp(value.validated_at),
      ...seal.checks,
      // With a wrong shape, a PASS rule that found nothing may only have lacked its field.
      ...passChecks.filter((check) => misshapen.length === 0 || check.status !== 'ok'),
    ],
  };
}

export function checkVerdictAddress(name: string, { stated }: VerdictReading): Check[] {
  const address = addressIn(name, 'json');
  if (!address || !stated) return [];
  if (address === stated) return [ok('verdict.address', 'The file is named by its digest.')];
  const detail = { pointer: '/artifact_digest', expected: address, found: stated };
  return [failed('verdict.address', 'The file’s name is the digest of another verdict.', detail)];
}
