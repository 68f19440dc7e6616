import { packLink, type PackedLink } from '../../lib/create/review-link.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { leftOutNote } from '../../lib/report/evidence-files.ts';
import { linkTo, longLinkNote, PAGE_COMMAND } from '../../lib/report/share-url.ts';
import { verify } from '../../lib/verify.ts';
import { count, someQuoted } from '../../lib/wording.ts';
import { diskInput } from '../../node/disk/input.ts';
import { sourceAround } from '../../node/review/git-source.ts';
import type { LinkFlags } from '../commands/verify.ts';
import { openInputs } from '../open-inputs.ts';
import { knownSite, LOCAL_SITE } from '../site.ts';
import { runOptions, toStdout, warn } from '../terminal/streams.ts';

function tellOfSource({ held, leftOut }: NonNullable<PackedLink['source']>) {
  if (held === 0) {
    throw new EvidenceError('link.unavailable', 'No changed file could be added to the link.', {
      hint: `Run this in the repository that has the change and its base. For a large change, send the page from ${PAGE_COMMAND}.`,
    });
  }
  warn(`The link now holds source code: both sides of ${count(held, 'changed file')}. Whoever has it can read them.`);
  if (leftOut.length > 0) warn(`Left out as too large, not text or not found here: ${someQuoted(leftOut, 10)}.`);
}

export async function run(words: string[], flags: LinkFlags) {
  const site = await knownSite(flags.site);
  const verification = await verify(await openInputs(words), runOptions());
  const source = flags.files
    ? await sourceAround('.', verification, {
        folders: ({ top }) => [diskInput(top)].filter((input) => input.type === 'folder'),
      })
    : undefined;
  const packed = await packLink(verification, source);
  const link = linkTo(site ?? LOCAL_SITE, packed);
  const note = longLinkNote(link);
  if (packed.source) tellOfSource(packed.source);
  const leftOut = leftOutNote(verification);
  if (leftOut) warn(leftOut);
  if (verification.outcome === 'inconsistent') warn('The evidence does not hold, and the link shows that.');
  if (!site) warn(`The link leads to ${LOCAL_SITE}. Name your copy of the site in the settings, or with --site.`);
  if (note) warn(`${note} There, send the page from ${PAGE_COMMAND}.`);
  toStdout(`${link}\n`);
}
