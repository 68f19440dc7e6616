// Makes and opens review links. A link is opened once before it is handed out, so that none reads better than its source.
import { groupBy, uniqueBy } from '../collections.ts';
import { sourcePatchPath, sourcePath, storedBytes } from '../contracts/store-layout.ts';
import { utf8 } from '../encoding/bytes.ts';
import { errorMaker, EvidenceError } from '../errors.ts';
import { LINK_CHARACTERS, linksIn, type LinkParts } from '../inputs/links.ts';
import type { VerifyRequest } from '../inputs/request.ts';
import { contentOf, inputOf } from '../inputs/scenario.ts';
import { pathsOf } from '../paths.ts';
import { evidenceFilesOf, type EvidenceFile } from '../report/evidence-files.ts';
import { linkTo, openLinks, packFiles } from '../report/share-url.ts';
import { rankOf } from '../report/statuses.ts';
import { summarise } from '../report/summary.ts';
import type { Verification } from '../report/verification.ts';
import { patchTo } from '../review/patch.ts';
import { textOfSide } from '../review/sides.ts';
import { ranker, sidesOf, type SourceFile } from '../review/source-file.ts';
import type { ReviewSource } from '../review/source.ts';
import { isFailed, isIn, isOk, type Check } from '../rules/check.ts';
import { verify } from '../verify.ts';
import { allOf, amount } from '../wording.ts';

const unavailable = errorMaker('link.unavailable');

async function requestOf(links: LinkParts[]): Promise<VerifyRequest> {
  const { inputs, expect } = await openLinks(links);
  return { inputs: inputs.map(inputOf), expect };
}

/** A link holds no project, so what could not be seen of one is no loss: the link opens as incomplete. */
const mustCarry = (check: Check) =>
  isFailed(check) || (!isOk(check) && !isIn(check, 'subject') && check.path === undefined);

function refuseIfBetter(sender: Verification, recipient: Verification) {
  const keyOf = ({ rule, status }: Check) => `${rule} ${status}`;
  const seen = new Set(recipient.checks.map(keyOf));
  const lost = sender.checks.filter(
    (check) => (recipient.outcome === 'inconsistent' ? isFailed(check) : mustCarry(check)) && !seen.has(keyOf(check)),
  );
  if (lost.length === 0 && rankOf(summarise(recipient)) <= rankOf(summarise(sender))) return;
  if (lost.some((check) => isIn(check, 'subject'))) {
    const message =
      'The project’s files do not match the verdict. A link is never compared with them, so it would hide that.';
    throw unavailable(message, 'Send the summary, or the bundle together with the project’s files.');
  }
  const rules = allOf([...new Set(lost.map((check) => check.rule))]);
  const message = `A link would read better than this result${rules && `, because it cannot show the problem under ${rules}`}.`;
  throw unavailable(message, 'Send the summary, or the bundle together with the other files.');
}

function pinOf({ expected, verdicts }: Verification): string | undefined {
  const selected = verdicts.filter((record) => record.selected);
  return expected ?? (selected.length === 1 ? selected[0]?.digest : undefined);
}

const looseVerdicts = ({ verdicts }: Verification): EvidenceFile[] =>
  verdicts.flatMap(({ selected, digest, verdict }) =>
    selected && digest && verdict ? [{ path: `${digest}.json`, content: storedBytes(verdict) }] : [],
  );

const pack = (files: readonly EvidenceFile[]) =>
  packFiles(
    uniqueBy(files, ({ path, content }) => (path.includes('/') ? path : content)).map(({ path, content }) => ({
      name: path,
      ...contentOf(content),
    })),
  );

/** Compression shares the two sides of a smaller file by itself. */
const PATCHED_FROM_CHARACTERS = 16_000;

/** What a link must hold of a file. It is empty unless every side is text and is at hand. */
function packable(file: SourceFile): EvidenceFile[] {
  const sides = sidesOf(file).map(({ id, side }) => ({ digest: id, text: textOfSide(side) }));
  if (!sides.every((side): side is { digest: string; text: string } => side.text !== undefined)) return [];
  const whole = sides.map(({ digest, text }) => ({ path: sourcePath(digest), content: utf8(text) }));
  const [after, before] = sides;
  if (!after || !before || before.text.length < PATCHED_FROM_CHARACTERS) return whole;
  const patch = patchTo(before.text, after.text, after.digest);
  return patch ? whole.with(1, { path: sourcePatchPath(before.digest), content: patch }) : whole;
}

const sizeOf = (sides: EvidenceFile[]) => sides.reduce((sum, { content }) => sum + content.length, 0);

/** Adds as many of the changed files as fit, by rank and then the smallest first. `packed` holds the evidence alone. */
function withSource(evidence: readonly EvidenceFile[], packed: string, source: ReviewSource) {
  const rank = ranker(source.locations);
  const candidates = source.files
    .map((file) => ({ path: file.path, rank: rank(file), sides: packable(file) }))
    .filter(({ sides }) => sides.length > 0)
    .sort((a, b) => a.rank - b.rank || sizeOf(a.sides) - sizeOf(b.sides));
  let best = { packed, files: candidates.slice(0, 0) };
  for (const group of groupBy(candidates, (each) => each.rank).values()) {
    const earlier = best.files;
    // All of them usually fit, so that is tried first, and then the range is halved.
    for (let taken = 0, tooMany = group.length + 1, tried = group.length; tried > taken;) {
      const files = [...earlier, ...group.slice(0, tried)];
      const fitting = pack([...evidence, ...files.flatMap(({ sides }) => sides)]);
      if (fitting) [best, taken] = [{ packed: fitting, files }, tried];
      else tooMany = tried;
      tried = Math.floor((taken + tooMany) / 2);
    }
  }
  const held = new Set(pathsOf(best.files));
  const leftOut = [...source.files, ...source.rest].filter(({ kind, path }) => kind !== 'exempt' && !held.has(path));
  return { packed: best.packed, source: { held: held.size, leftOut: pathsOf(leftOut) } };
}

export interface PackedLink extends LinkParts {
  /** How many files of evidence it holds, and the names of those that do not match. */
  files: number;
  mismatching: string[];
  /** With source: of how many changed files it holds both sides, and the paths of the others. */
  source?: { held: number; leftOut: string[] };
}

/** Without `source`, the link holds none. */
export async function packLink(verification: Verification, source?: ReviewSource): Promise<PackedLink> {
  const { selected, history, historyDetail, mismatching } = await evidenceFilesOf(verification);
  if (selected.length + mismatching.length === 0) throw unavailable('There is no verdict to link to.', 'Supply one.');
  const pin = pinOf(verification);
  // Without a pin, the verdicts are selected by being loose, and history has no place.
  const choices: EvidenceFile[][] = pin ? [[...history, ...historyDetail], history] : [looseVerdicts(verification)];
  for (const extra of choices) {
    const files = [...uniqueBy([...selected, ...extra], ({ path }) => path), ...mismatching];
    const packed = pack(files);
    if (!packed) continue;
    refuseIfBetter(verification, await verify(await requestOf([{ pin, packed }])));
    const link = { pin, packed, files: files.length, mismatching: pathsOf(mismatching) };
    return source ? { ...link, ...withSource(files, packed, source) } : link;
  }
  const message = `The evidence does not fit in a link, which holds ${amount(LINK_CHARACTERS)} characters.`;
  throw unavailable(message, 'Send the bundle instead.');
}

/**
 * A link to the verifier at `site` that holds the evidence, but not the project's files. It rejects with
 * `link.unavailable` if the evidence does not fit, or if the link would read better than `verification` does.
 *
 * @example
 * ```ts
 * import { reviewLink, verify } from 'agentops-evidence';
 * import { diskInput } from 'agentops-evidence/node';
 *
 * const verification = await verify({ inputs: [diskInput('evidence.tar.gz')] });
 * console.log(await reviewLink(verification, 'https://example.org/evidence/'));
 * ```
 */
export async function reviewLink(verification: Verification, site: string): Promise<string> {
  return linkTo(site, await packLink(verification));
}

/**
 * The request that a review link stands for. Nothing is fetched: the evidence is in the link itself.
 *
 * @example
 * ```ts
 * import { openLink, verify } from 'agentops-evidence';
 * import { diskInput } from 'agentops-evidence/node';
 *
 * const request = await openLink(process.argv[2] ?? '');
 * await verify({ ...request, subject: diskInput('.') });
 * ```
 */
export async function openLink(link: string): Promise<VerifyRequest> {
  const links = linksIn(link);
  if (links.length > 0) return requestOf(links);
  const hint = 'Give the whole link, in quotes: a shell cuts it at the `&`. Nothing is ever fetched.';
  throw new EvidenceError('link.damaged', 'The address has no #verdict= part with a digest, so it is no review link.', {
    hint,
  });
}
