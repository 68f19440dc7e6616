import { gzip } from 'pako';
import {
  about,
  binary,
  CRITERION,
  FAIL,
  file,
  folder,
  manifestOf,
  sha256,
  storeOf,
  tar,
  under,
  verdictOn,
  type Entry,
} from '../kit/index.ts';

const review = about('memory.review', 'incomplete');

const TEXT = '---\ntitle: Round once\nstatus: stable\n---\n\nRound the total, and not each line.\n';
const PAGE = file('rounding.md', TEXT);

function reviewWith(fields = {}): Entry {
  const manifest = manifestOf([PAGE], { roots: [PAGE.path] });
  const criteria = ['AC-1', 'SUPPORT-1', 'DISCLOSURE-1'].map((id) => ({ ...CRITERION, id }));
  const bundle = gzip(tar(storeOf([verdictOn(manifest, { criteria, ...fields })], [manifest])));
  return binary(`reviews/${PAGE.path}.${sha256(TEXT).slice(0, 12)}.tar.gz`, bundle);
}

const REVIEW = reviewWith();
const memory = (...entries: Entry[]) => [folder('memory', entries)];

export default [
  review.ok('reviewed', 'A memory folder is no verdict, so it is incomplete', memory(PAGE, REVIEW)),
  review.ok('subfolder', 'A page in a subfolder', memory(...under('money', [PAGE]), REVIEW)),
  review.ok(
    'retired',
    'A retired page needs no review',
    memory(file(PAGE.path, TEXT.replace('stable', 'deprecated')), REVIEW),
  ),
  review.unchecked('unreviewed', 'A page that was never reviewed', memory(PAGE, file('new.md'), REVIEW)),
  review.unchecked(
    'same-name',
    'Another page of the same name was not edited',
    memory(PAGE, file(`other/${PAGE.path}`), REVIEW),
  ),
  review.fails('edited', 'A page that was edited after its review', memory(file(PAGE.path, `${TEXT}More.\n`), REVIEW)),
  review.fails('no-pass', 'A review that is a FAIL', memory(PAGE, reviewWith(FAIL))),
];
