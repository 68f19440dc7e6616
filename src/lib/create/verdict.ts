// Turns a validator's draft into a verdict.v2. It can lower the result, and never raises it.
import { NOT_BLANK, RESULTS, type Result } from '../contracts/fields.ts';
import { ownIdsLeftOut, parseIntent } from '../contracts/intent.ts';
import type { Manifest } from '../contracts/manifest-schema.ts';
import { isCheckReceipt, referencesOf } from '../contracts/references.ts';
import { INTEGRITY_FINDING } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { sealVerdict } from '../contracts/verdict.ts';
import { utf16Problem } from '../encoding/json-text.ts';
import { EvidenceError, invalidRequest } from '../errors.ts';
import { quote } from '../wording.ts';
import { readCitedReceipts, readDraft, type CitedReceipts, type ReceiptSource } from './draft.ts';
import { confirmBase } from './folder.ts';
import { requireIntact } from './manifest.ts';
import { namesOf, type CreateOptions, type Warned } from './options.ts';
import { faultsOfPass } from './result.ts';
import { filesWithVerdict, intentFile, manifestFile, receiptFile, type StoredFile } from './stored-files.ts';

/** What the program that ran the validator knows, and the validator cannot vouch for. */
export interface RuntimeFacts {
  authorContextId: string;
  validatorContextId: string;
  freshnessSource: 'runtime' | 'caller';
  freshnessAttesterId: string;
  /** Whether the change is within the write scope. */
  scopeResult: Result;
}

export interface VerdictRequest {
  /** An object with `verdict`, `criteria`, `findings`, `evidence_refs`, `checked`, `not_checked` and `validated_at`. */
  draft: unknown;
  /** Its exact bytes. Text is taken as UTF-8. */
  intent: string | Uint8Array;
  manifest: Manifest;
  /** Needed if the manifest names one. */
  base?: Manifest;
  facts: RuntimeFacts;
  /** The files of the receipts that the draft cites, or a function that finds one by its digest. */
  receipts?: readonly Pick<StoredFile, 'content'>[] | ReceiptSource;
}

export interface VerdictResult extends Warned {
  verdict: Verdict;
  /** The intent, the manifests, the cited receipts and, last, the verdict. */
  files: StoredFile[];
}

export const UTF16_INTENT = 'The intent is UTF-16, so its criteria cannot be read. Save it as UTF-8.';
const BREACH = 'A path outside the write scope changed.';

function fieldsFrom(facts: RuntimeFacts) {
  if (!RESULTS.includes(facts.scopeResult)) {
    throw invalidRequest(`scopeResult must be one of ${RESULTS.join(', ')}.`);
  }
  const named = (id: unknown) => (typeof id === 'string' && NOT_BLANK.test(id) ? id : null);
  const attester = named(facts.freshnessAttesterId);
  return {
    author_context_id: named(facts.authorContextId),
    validator_context_id: named(facts.validatorContextId),
    freshness_attestation: attester && { source: facts.freshnessSource, attester_identity: attester },
  };
}

/** These void any result. */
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

function passFaults(draft: Verdict, intent: Uint8Array, receipts: CitedReceipts): string[] {
  const support = {
    leftOut: ownIdsLeftOut(parseIntent(new TextDecoder().decode(intent)), draft.criteria),
    receiptAt: (reference: string) =>
      receipts.has(reference) ? (receipts.get(reference)?.receipt ?? 'other') : undefined,
  };
  return [...faultsOfPass(draft, support), ...(utf16Problem(intent) ? [UTF16_INTENT] : [])];
}

function missingReceipts(draft: Verdict, receipts: CitedReceipts): string[] {
  const missing = referencesOf(draft).filter((reference) => isCheckReceipt(reference) && !receipts.has(reference));
  return missing.map((reference) => `The receipt ${quote(reference)} was not found.`);
}

function lowered(verdict: Verdict, result: Result, id: string, summary: string, reference: string): Verdict {
  return { ...verdict, verdict: result, findings: [...verdict.findings, { id, summary, evidence_refs: [reference] }] };
}

/** The same verdict as NOT_PROVEN, with the reason as a finding. */
export async function asNotProven(verdict: Verdict, reason: string, { hasher }: CreateOptions) {
  const doubted = lowered(verdict, 'NOT_PROVEN', INTEGRITY_FINDING, reason, 'verdict-store');
  return { verdict: await sealVerdict(doubted, hasher), warning: `The result becomes NOT_PROVEN. ${reason}` };
}

async function confirmManifests({ manifest, base }: VerdictRequest, options: CreateOptions) {
  const names = namesOf(options);
  await requireIntact(manifest, names.manifest, options);
  if (base) await requireIntact(base, names.base, options);
  if (manifest.entries.length === 0) {
    const hint = 'Make it again, so that it includes the changed files.';
    throw new EvidenceError('manifest.invalid', `${names.manifest} lists nothing, so there is nothing to judge.`, {
      hint,
    });
  }
  confirmBase(manifest, base, options);
}

async function sourceOf({ receipts = [] }: VerdictRequest, options: CreateOptions): Promise<ReceiptSource> {
  if (typeof receipts === 'function') return receipts;
  const files = await Promise.all(receipts.map(({ content }) => receiptFile(content, options)));
  return (digest) => files.find((file) => file.digest === digest)?.content;
}

/**
 * Binds a draft to its intent and manifest, and seals it. A PASS becomes NOT_PROVEN, with a warning and a finding, if it
 * breaks a rule for a PASS, leaves out a criterion of the intent, or cites a receipt that failed or is not given.
 *
 * @example
 * ```ts
 * import { createVerdict, deriveManifest, memoryFolder } from 'agentops-evidence';
 *
 * const root = memoryFolder('project', [{ path: 'greeting.txt', content: 'Hello\n' }]);
 * const { verdict, files } = await createVerdict({
 *   intent: '# Greet\n\n- AC-1: It says hello.\n',
 *   manifest: (await deriveManifest({ root, include: ['.'] })).manifest,
 *   draft: {
 *     verdict: 'PASS',
 *     criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['greeting.txt:1'] }],
 *     findings: [],
 *     evidence_refs: ['greeting.txt'],
 *     checked: ['the greeting'],
 *     not_checked: [],
 *     validated_at: new Date().toISOString(),
 *   },
 *   facts: {
 *     authorContextId: 'author-1',
 *     validatorContextId: 'validator-1',
 *     freshnessSource: 'caller',
 *     freshnessAttesterId: 'ci',
 *     scopeResult: 'PASS',
 *   },
 * });
 * ```
 */
export async function createVerdict(request: VerdictRequest, options: CreateOptions = {}): Promise<VerdictResult> {
  const { manifest, base, facts } = request;
  await confirmManifests(request, options);
  const { digest, ...intent } = await intentFile(request.intent, options);
  const fields = {
    schema_version: 'verdict.v2',
    acceptance_digest: digest,
    subject_manifest_digest: manifest.canonical_manifest_digest,
    ...fieldsFrom(facts),
  };
  const { verdict: draft, warnings } = await readDraft(request.draft, fields, options);
  const receipts = await readCitedReceipts(draft, await sourceOf(request, options), options);

  if (intent.content.length === 0) warnings.push('The intent is empty.');

  const isOutOfScope = facts.scopeResult === 'FAIL';
  const doubts = runtimeDoubts(draft, facts.scopeResult);
  const scoped = isOutOfScope ? lowered(draft, 'FAIL', 'validate.scope', BREACH, 'runtime-scope') : draft;
  if (scoped.verdict === 'PASS') doubts.push(...passFaults(draft, intent.content, receipts));
  else warnings.push(...missingReceipts(draft, receipts));
  const { verdict, warning } =
    doubts.length > 0
      ? await asNotProven(scoped, doubts.join(' '), options)
      : {
          verdict: await sealVerdict(scoped, options.hasher),
          warning: isOutOfScope && `The result becomes FAIL. ${BREACH}`,
        };

  const manifests = (base ? [base, manifest] : [manifest]).map(manifestFile);
  const cited = Array.from(receipts.values(), ({ file }) => file);
  const files = filesWithVerdict(verdict, manifest, [intent, ...manifests, ...cited]);
  return { verdict, files, warnings: warning ? [...warnings, warning] : warnings };
}
