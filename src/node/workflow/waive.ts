import { signaturePath, storedBytes } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { packBundle } from '../../lib/create/bundle.ts';
import { createWaiver } from '../../lib/create/waiver.ts';
import { invalidRequest, ownError } from '../../lib/errors.ts';
import { findSigner, parseAllowedSigners } from '../../lib/signatures/allowed-signers.ts';
import { type SigningKey } from '../../lib/signatures/verify.ts';
import { addFlagsFor } from '../project/add-flags.ts';
import type { CommandContext } from '../project/context.ts';
import { noIntent } from '../project/intent-file.ts';
import { signVerdict } from '../signing/sign.ts';
import { bundleFileFor, writeBundleFile } from './bundles.ts';
import { addToOwnLedger } from './callbacks.ts';
import { withCommandContext } from './context.ts';
import { openChange, requireSubject, type OpenChange } from './open-change.ts';
import type { WorkflowRequest, WorkflowResult } from './request.ts';

export interface WaiveRequest extends Omit<WorkflowRequest, 'intent' | 'baseManifest' | 'timeoutSeconds'> {
  /** Why the change goes unjudged. Reviewers and the audit show it. */
  reason: string;
  /** An SSH key that the target's `waivers` file lists. */
  sign: string;
}

export interface Waiver {
  verdict: Verdict;
  /** Of the key that signed it. */
  fingerprint: string;
  /** The paths that it lets through. */
  changedPaths: readonly string[];
  bundle: NonNullable<WorkflowResult['bundle']>;
  /** Among them, why the gate would not accept it. */
  warnings: string[];
}

/** Why the gate would not take this key's word, if it would not. */
async function keyFault({ settings, settingsTree, target }: OpenChange, key: SigningKey) {
  const [path, name] = [settings.waivers, target?.name ?? ''];
  if (path === undefined || !settingsTree) return `${name} does not set "waivers".`;
  const list = await settingsTree.readFile(path);
  if (!list) return `${name} lacks ${path}.`;
  try {
    const signer = findSigner(parseAllowedSigners(new TextDecoder().decode(list)), key);
    return signer.status === 'allowed' ? undefined : `${path} on ${name}: ${signer.reason}`;
  } catch (error) {
    return `${path} on ${name}: ${ownError(error).message}`;
  }
}

async function waive(context: CommandContext, request: WaiveRequest): Promise<Omit<Waiver, 'warnings'>> {
  const { project, store, signal, warn } = context;
  if (!project.repository)
    throw invalidRequest('A waiver is for the gate, which needs Git.', 'Run it in the project’s repository.');
  const change = await openChange(context, noIntent(), request);
  const subject = await requireSubject(change, 'waive');

  // It is signed before it is stored, so that a key that fails leaves nothing behind.
  const { verdict, files } = await createWaiver(request.reason, subject);
  const { signature, key } = await signVerdict(storedBytes(verdict), request.sign, { cwd: project.cwd, signal });
  files.push({ path: signaturePath(verdict.artifact_digest), content: signature });
  for (const file of files) await store.put(file);
  const file = bundleFileFor(project, verdict, change.out);
  await writeBundleFile(project, file, (await packBundle(files)).content);

  await addToOwnLedger(change, verdict);
  const fault = await keyFault(change, key);
  if (fault) warn(`The gate will not accept this waiver. ${fault}`);
  const bundle = { file, addFlags: await addFlagsFor(project, file, warn) };
  return { verdict, fingerprint: key.fingerprint, changedPaths: subject.changedPaths, bundle };
}

/**
 * Does what `ao-evidence waive` does: signs for the change that is in the project now, with no check and no validator,
 * and writes the bundle.
 *
 * @example
 * ```ts
 * import { waiveChange } from 'agentops-evidence/node';
 *
 * const { bundle, warnings } = await waiveChange({ reason: 'Revert the outage’s cause', sign: 'lead_ed25519' });
 * console.log(bundle.file, ...warnings);
 * ```
 */
export async function waiveChange(request: WaiveRequest): Promise<Waiver> {
  if (!request.reason.trim()) throw invalidRequest('The reason is blank.', 'Say why this change goes unjudged.');
  if (!request.sign)
    throw invalidRequest('A waiver must be signed.', 'Name a key that the target’s "waivers" file lists.');
  return withCommandContext(request, (context) => waive(context, request));
}
