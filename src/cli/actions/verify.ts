import { parseChangedPaths } from '../../lib/checks/subject/changed-paths.ts';
import { decodeJsonText } from '../../lib/encoding/json-text.ts';
import { invalidRequest } from '../../lib/errors.ts';
import type { VerifyRequest } from '../../lib/inputs/request.ts';
import type { FileInput, Input } from '../../lib/sources/input.ts';
import { verify } from '../../lib/verify.ts';
import { expectFiles } from '../../node/disk/hash-files.ts';
import { given } from '../../node/system-errors.ts';
import { InputArguments, readArgument } from '../arguments.ts';
import type { VerifyFlags } from '../commands/verify.ts';
import { openInputs } from '../open-inputs.ts';
import { knownSite } from '../site.ts';
import { printVerification } from '../terminal/result.ts';
import { runOptions } from '../terminal/streams.ts';

async function readText(flag: string, path: string, hint: string): Promise<string> {
  const text = decodeJsonText(await readArgument(flag, path));
  if (typeof text === 'string') return text;
  throw invalidRequest(`Cannot read ${given(flag, path)}. ${text.message}`, hint);
}

const BYTES_PER_ENTRY = 150;

/** A long manifest beside a folder means much hashing, and the threads for it can start while the manifest is read. */
function expectFilesFrom(inputs: Input[]) {
  if (!inputs.some((input) => input.type === 'folder')) return;
  for (const input of inputs) if (input.type === 'file') expectFiles(input.bytes.size / BYTES_PER_ENTRY);
}

async function openFile(opener: InputArguments, flag: string, path: string): Promise<FileInput> {
  const input = await opener.open(flag, path);
  if (input.type === 'file') return input;
  throw invalidRequest(`${given(flag, input.name)} is a folder.`, 'Name a file.');
}

async function requestFrom(words: string[], flags: VerifyFlags): Promise<VerifyRequest> {
  const opener = new InputArguments();
  const { inputs, expect } = await openInputs(words, opener);
  const subject = flags.root === undefined ? undefined : await opener.open('--root', flags.root);
  const intent = flags.intent === undefined ? undefined : await openFile(opener, '--intent', flags.intent);
  expectFilesFrom([...inputs, subject ?? []].flat());
  const asUtf8 = 'Save the list as UTF-8: `git diff --name-only --output=FILE` does so in any shell.';
  const changed =
    flags.changed === undefined ? undefined : parseChangedPaths(await readText('--changed', flags.changed, asUtf8));
  const signers =
    flags.signers === undefined ? undefined : await readText('--signers', flags.signers, 'Save it as UTF-8.');
  return { inputs, subject, intent, expect: flags.expect ?? expect, changed, signers };
}

/** The result is printed while the repository is open, since its page reads the commit's files. */
async function verifyCommit(request: VerifyRequest, revision: string, flags: VerifyFlags) {
  const { withRepository } = await import('../../node/git/repository.ts');
  const { resolveCommit } = await import('../../node/git/revisions.ts');
  const { GitTree } = await import('../../node/git/tree.ts');
  const { withSubmodulesCompared } = await import('../../lib/policy/submodules.ts');
  return withRepository(process.cwd(), async (repository) => {
    const tree = new GitTree(repository.objects, await resolveCommit(repository, revision));
    const verification = await verify({ ...request, subject: tree.asFolder(revision) }, runOptions());
    const compared = await withSubmodulesCompared(verification, (path) => tree.entry(path));
    await printVerification(compared, flags, { head: revision });
  });
}

export async function run(words: string[], flags: VerifyFlags) {
  const site = flags.markdown || flags.html ? await knownSite(flags.site) : undefined;
  const request = await requestFrom(words, flags);
  if (flags.commit !== undefined) return verifyCommit(request, flags.commit, { ...flags, site });
  const project = request.subject?.type === 'folder' ? flags.root : undefined;
  await printVerification(await verify(request, runOptions()), { ...flags, site }, { project });
}
