// Bundles: on their own, inside a CI artifact, and kept in a project.
import { gzip } from 'pako';
import {
  about,
  binary,
  content,
  extra,
  FAIL,
  file,
  FILES,
  folder,
  judged,
  loose,
  MANIFEST,
  manifestOf,
  project,
  RECORDS_PASS,
  storeOf,
  tar,
  under,
  VERDICT,
  verdictOn,
  verdictWith,
  zip,
  type Entry,
  type SealedManifest,
  type SealedVerdict,
} from '../kit/index.ts';

const verdict = about('chain.verdict');

const layOut = (verdicts: SealedVerdict[], manifest: SealedManifest) =>
  storeOf(verdicts, [manifest], 'manifests/sha256');
const bundle = (verdicts: SealedVerdict[], manifest = MANIFEST, ...more: Entry[]) =>
  gzip(tar([...layOut(verdicts, manifest), ...more]));

const WHOLE = manifestOf(FILES, { roots: ['.'] });
const keeping = (bytes: Uint8Array) => project([...FILES, binary('.evidence/a.tar.gz', bytes)]);
const FAILED = verdictWith({ ...FAIL, validated_at: '2026-09-09T11:00:00Z' });
const AGAIN = verdictWith({ evidence_refs: [`earlier-verdict:verdicts/sha256/${FAILED.artifact_digest}.json`] });
const NESTED = [file('README.md', 'Top\n'), file('setup.py'), file('slugify/README.md', 'Inner\n')];
const RELEASE = binary('release.tar.gz', gzip(tar(FILES)));

export default [
  verdict.ok('ci-artifact', 'A bundle inside a CI artifact’s zip', [
    loose('artifact.zip', zip([binary('evidence.tar.gz', bundle([VERDICT]))])),
    project(),
  ]),
  verdict.ok('in-project', 'A project that keeps its bundle in .evidence/', [
    keeping(bundle([verdictOn(WHOLE)], WHOLE)),
  ]),
  verdict.ok(
    'bundle-before-project',
    'A bundle on its own outranks the verdicts that the project keeps',
    [loose('new.tar.gz', bundle([VERDICT])), project([...FILES, ...under('.agents/ao', layOut([FAILED], MANIFEST))])],
    RECORDS_PASS,
  ),
  verdict.ok(
    'earlier-round',
    'In a bundle, a verdict that another cites as earlier is history',
    [loose('a.tar.gz', bundle([FAILED, AGAIN])), project()],
    RECORDS_PASS,
  ),
  verdict.ok(
    'uncited-fail',
    'A FAIL that the PASS does not cite still counts',
    [loose('a.tar.gz', bundle([FAILED, VERDICT])), project()],
    { verdicts: ['FAIL', 'PASS'] },
  ),
  verdict.ok('earlier-in-store', 'In a store too, a verdict that a PASS cites is history', [
    folder('store', layOut([FAILED, AGAIN], MANIFEST)),
    project(),
  ]),
  extra.fails(
    'no-bundle',
    'An archive in .evidence/ that holds more than evidence',
    [...judged(FILES, { roots: ['.'] }), keeping(bundle([VERDICT], MANIFEST, file('hook.js')))],
    { paths: ['.evidence/a.tar.gz'] },
  ),
  content.ok('listed-archive', 'An archive that the manifest lists is not opened', [
    ...judged([RELEASE], { roots: ['.'] }),
    loose('artifact.zip', zip([RELEASE])),
  ]),
  content.ok('wrapper-like-package', 'A wrapping folder that is named like a folder inside it', [
    ...judged(NESTED, { roots: ['.'] }),
    loose('slugify.zip', zip(under('slugify', NESTED))),
  ]),
  content.ok('gzipped-twice', 'A .tar.gz that was gzipped again', [
    ...judged(),
    loose('project.tar.gz', gzip(gzip(tar(FILES)))),
  ]),
  content.ok('padded-zip', 'A zip padded with zeros', [
    ...judged(),
    loose('project.zip', Buffer.concat([zip(FILES), Buffer.alloc(700)])),
  ]),
];
