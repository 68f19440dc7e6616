// Writes a verdict's bundle, and removes one that no longer counts.
import { accessSync, constants, mkdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BUNDLE_FOLDER, storedBytes, storePath } from '../../lib/contracts/store-layout.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import { isStorePath, readBundle } from '../../lib/inputs/bundle.ts';
import { replaceFile, requireReplaceable, statOf } from '../disk/replace.ts';
import type { CommandContext } from '../project/context.ts';
import { pathInProject, type Project } from '../project/project.ts';
import { storeSignature } from '../signing/sign.ts';
import { cannotWrite } from '../system-errors.ts';
import { verifySignature } from '../../lib/signatures/verify.ts';

interface Bundle {
  files: ReadonlyMap<string, Uint8Array>;
  verdicts: readonly Verdict[];
}

/** Undefined unless the file is a bundle. */
export const bundleAt = async (file: string) => (statOf(file)?.isFile() ? readBundle(readFileSync(file)) : undefined);

export function bundleFileFor({ top }: Project, { artifact_digest }: Verdict, out?: string): string {
  return out ?? join(top, BUNDLE_FOLDER, `${artifact_digest.slice(0, 12)}.tar.gz`);
}

const refuseReplacing = (file: string) =>
  requireReplaceable(file, 'a bundle', async () => Boolean(await bundleAt(file)));

/** Makes the project's own folder for bundles, if that is the one. A link is refused, since it may lead out. */
function inBundleFolder({ top }: Project, folder: string, write: (isNew: boolean) => void) {
  try {
    const isNew = folder === join(top, BUNDLE_FOLDER) && !statOf(folder)?.isDirectory();
    if (isNew) mkdirSync(folder);
    write(isNew);
  } catch (error) {
    throw cannotWrite(folder, error, `the bundle in the folder ${JSON.stringify(folder)}`);
  }
}

/** Throws now what `writeBundleFile` would throw after all the work. */
export async function checkBundleWritable(project: Project, out?: string) {
  if (out) await refuseReplacing(out);
  const folder = out ? dirname(out) : join(project.top, BUNDLE_FOLDER);
  inBundleFolder(project, folder, (isNew) => (isNew ? rmdirSync(folder) : accessSync(folder, constants.W_OK)));
}

export async function writeBundleFile(project: Project, file: string, content: Uint8Array) {
  await refuseReplacing(file);
  inBundleFolder(project, dirname(file), () => replaceFile(file, content));
}

/** A signature that is not valid stays out of the store, where it would spoil every later bundle of that verdict. */
export async function keepSignatures({ store, warn }: CommandContext, verdict: Verdict, bundle?: Bundle) {
  for (const [path, content] of bundle?.files ?? []) {
    if (!path.startsWith(`${storePath('verdict', verdict.artifact_digest)}.`)) continue;
    const { status } = await verifySignature(content, storedBytes(verdict));
    if (status === 'invalid') warn(`The signature ${path} in a bundle is not valid, so it was not kept.`);
    else await storeSignature(store, verdict, content);
  }
}

/** Gives the store all that bundles from another machine hold, so that it can be cited or replaced. */
export async function importBundles(context: CommandContext, bundles: readonly Bundle[]) {
  const { store } = context;
  for (const bundle of bundles) {
    for (const [path, content] of bundle.files)
      if (isStorePath(path) && !path.endsWith('.sig') && !store.read(path)) await store.put({ path, content });
    for (const verdict of bundle.verdicts) await keepSignatures(context, verdict, bundle);
  }
}

export function removeBundle({ project, warn }: CommandContext, file: string, why: string) {
  rmSync(file, { force: true });
  warn(`${why}, so ${pathInProject(project, file) ?? file} was removed. If it was committed, commit its removal too.`);
}
