// Turns paths and review links into a request.
import { linksIn } from '../lib/inputs/links.ts';
import { isIntentName, isJsonName } from '../lib/inputs/names.ts';
import type { VerifyRequest } from '../lib/inputs/request.ts';
import { fileName } from '../lib/paths.ts';
import type { Input } from '../lib/sources/input.ts';
import { verify } from '../lib/verify.ts';
import { InputArguments, isLink } from './arguments.ts';

const LINK_FILE_BYTES = 2 ** 18;

/** A link is too long for some shells, so it may come in a text file or on standard input. */
async function textWithLink(input: Input): Promise<string | undefined> {
  if (input.type !== 'file' || input.bytes.size > LINK_FILE_BYTES) return undefined;
  if (isJsonName(input.name) || isIntentName(fileName(input.name))) return undefined;
  // A file that cannot be read is left for the engine to report.
  const text = new TextDecoder().decode(await input.bytes.read().catch(() => undefined)).trim();
  // An archive that is not compressed may hold a link in one of its files.
  return !text.includes('\0') && linksIn(text).length > 0 ? text : undefined;
}

async function withLinks(inputs: Input[], texts: string[]): Promise<VerifyRequest> {
  if (texts.length === 0) return { inputs };
  const { openLink } = await import('../lib/create/review-link.ts');
  // An argument that is no review link is refused by itself, and not passed over beside one that is.
  const opened = await openLink(texts.find((text) => linksIn(text).length === 0) ?? texts.join('\0'));
  return { inputs: [...inputs, ...opened.inputs], expect: opened.expect };
}

/**
 * An intent or a log may quote a link, and that link must not choose the verdict. So a file with other words in it
 * counts as its link only if no verdict was given by itself, and none names the file.
 */
async function meantAsLinks(request: VerifyRequest, files: Input[]): Promise<Input[]> {
  const { inputs, verdicts } = await verify({ ...request, inputs: [...request.inputs, ...files] });
  if (inputs.some(({ role }) => role === 'verdict' || role === 'store')) return [];
  const judged = new Set(verdicts.map(({ verdict }) => verdict?.acceptance_digest));
  const named = inputs.filter(({ role, sha256 = '' }) => role === 'cited' || role === 'entry' || judged.has(sha256));
  return files.filter((file) => !named.some(({ input }) => input === file));
}

/** A link's pin counts as `expect`. */
export async function openInputs(words: string[], opener = new InputArguments()): Promise<VerifyRequest> {
  const inputs: Input[] = [];
  const links = words.filter(isLink);
  const quoting = new Map<Input, string>();
  for (const word of new Set(words.filter((each) => !isLink(each)))) {
    const input = await opener.open('', word);
    const text = await textWithLink(input);
    if (text === undefined) inputs.push(input);
    else if (word === '-' || !/\s/.test(text)) links.push(text);
    else quoting.set(input, text);
  }
  const files = [...quoting.keys()];
  const meant = files.length > 0 ? await meantAsLinks(await withLinks(inputs, links), files) : [];
  for (const [input, text] of quoting) {
    if (meant.includes(input)) links.push(text);
    else inputs.push(input);
  }
  return withLinks(inputs, links);
}
