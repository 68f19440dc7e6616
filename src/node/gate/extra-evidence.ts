// Reads evidence that is no part of the change: a bundle, a verdict, or text with review links in it.
import { readEvidence } from '../../lib/contracts/reading.ts';
import { readKnownFiles, type NamedFiles } from '../../lib/discover/known-evidence.ts';
import { startsWithBytes } from '../../lib/encoding/bytes.ts';
import { incompleteStore, invalidRequest, ownError } from '../../lib/errors.ts';
import { readBundle, readWrappedBundle } from '../../lib/inputs/bundle.ts';
import { linksIn } from '../../lib/inputs/links.ts';
import { bytesOf } from '../../lib/inputs/scenario.ts';
import { checkPin, unpackFiles } from '../../lib/report/share-url.ts';
import { RunContext } from '../../lib/run-context.ts';
import { isArchiveName } from '../../lib/sources/archive/formats.ts';
import type { FileInput } from '../../lib/sources/input.ts';
import { quote } from '../../lib/wording.ts';
import { nodeHasher } from '../disk/hasher.ts';
import type { Warn } from '../observer.ts';

const GZIP = [0x1f, 0x8b];

export async function readExtraEvidence(inputs: readonly FileInput[]) {
  const evidence: NamedFiles[] = [];
  const warnings: string[] = [];
  // Most descriptions have no link, so these are worth a word only beside a refusal.
  const unused: string[] = [];
  for (const { name, bytes } of inputs) {
    const content = await bytes.read();
    if (startsWithBytes(content, GZIP) || isArchiveName(name)) {
      const { files } = (await readBundle(content)) ?? (await readWrappedBundle(content)) ?? {};
      const hint = 'Run `ao-evidence verify FILE` on it to see what is wrong.';
      if (!files) throw incompleteStore(`${quote(name)} is damaged, or holds more than evidence.`, hint);
      evidence.push({ name, files });
      continue;
    }
    // A FAIL that is given loose must count against a PASS of the same files.
    if ((await readEvidence(content, nodeHasher)).kind === 'verdict') {
      evidence.push({ name, files: new Map([['verdict.json', content]]) });
      continue;
    }
    const links = linksIn(new TextDecoder().decode(content));
    if (content.includes(0)) warnings.push(`${quote(name)} is neither a bundle nor UTF-8 text.`);
    else if (links.length === 0) unused.push(`${quote(name)} was not used: it is no bundle, and has no review link.`);
    for (const [index, link] of links.entries()) {
      try {
        if (link.packed === undefined) throw invalidRequest('It names a verdict, but holds no evidence.');
        checkPin(link);
        const files = await unpackFiles(link.packed);
        // Loose files may share a name, which the paths in a tree cannot.
        const pathOf = (file: { name: string }, position: number) =>
          file.name.includes('/') ? file.name : `${position}/${file.name}`;
        evidence.push({
          name: `${name}, link ${index + 1}`,
          files: new Map(files.map((file, at) => [pathOf(file, at), bytesOf(file)])),
        });
      } catch (error) {
        // An old link that was cut short must not stop a pull request whose bundle is good.

        warnings.push(`Link ${index + 1} in ${quote(name)} was not used. ${ownError(error).message}`);
      }
    }
  }
  return { evidence, warnings, unused };
}

/** The evidence that is given to `test` or `validate`, with the verdicts in it. */
export async function givenBundles(inputs: readonly FileInput[], warn: Warn) {
  const { evidence, warnings } = await readExtraEvidence(inputs);
  warnings.forEach(warn);
  const context = new RunContext({ hasher: nodeHasher });
  const read = async (named: NamedFiles) => {
    const { verdicts } = await readKnownFiles([named], context);
    return { ...named, verdicts: verdicts.flatMap(({ reading }) => (reading.digest && reading.verdict) || []) };
  };
  return Promise.all(evidence.map(read));
}
