import {
  about,
  besideChain,
  crlf,
  FAILED,
  file,
  folder,
  INTENT,
  loose,
  project,
  stored,
  storeOf,
  testKey,
  VERDICT,
  wholeChain,
} from '../kit/index.ts';

const valid = about('signature.valid');
const signer = about('signature.signer');

const [CI, OTHER] = [testKey('ci'), testKey('other')];
const NAME = `${VERDICT.artifact_digest}.json`;
const SIGNATURE = CI.sign(stored(VERDICT));
const OTHER_SIGNATURE = OTHER.sign(stored(VERDICT));
const LIST = CI.line('ci@example.org');

const signedWith = (text: string, name = `${NAME}.sig`) => besideChain(loose(name, text));
const SIGNED = signedWith(SIGNATURE);
const allowing = (signers: string, inputs = SIGNED) => ({ inputs, signers });
const inStore = (...signatures: string[]) => [
  folder('evidence', [
    ...storeOf([VERDICT]),
    ...signatures.map((text, index) => file(`verdicts/sha256/${NAME}${index ? `.${index}` : ''}.sig`, text)),
  ]),
  project(),
];
const reformatted = [loose('verdict.json', JSON.stringify(VERDICT, null, 2)), ...wholeChain().slice(1)];

export default [
  valid.ok('loose', 'A signature named by the verdict’s digest', SIGNED),
  valid.ok('any-name', 'A signature under another name', signedWith(SIGNATURE, 'approval.txt')),
  valid.ok('crlf', 'A signature saved with CRLF', signedWith(crlf(SIGNATURE))),
  valid.ok('reformatted', 'The signature is over the stored form, whatever the file’s', [
    ...reformatted,
    loose('verdict.json.sig', SIGNATURE),
  ]),
  valid.ok('in-store', 'Two signatures in a store', inStore(SIGNATURE, OTHER_SIGNATURE)),
  valid.none('unsigned', 'An unsigned verdict', wholeChain()),
  valid.fails('other-verdict', 'The signature of another verdict', signedWith(CI.sign(stored(FAILED)))),
  valid.fails(
    'other-name',
    'A signature that fits no verdict, under another name',
    signedWith(CI.sign(INTENT), 'approval.txt'),
  ),
  valid.fails('for-git', 'A signature made for a Git commit', signedWith(CI.sign(stored(VERDICT), 'git'))),
  valid.fails('cut-short', 'A signature that was cut short', signedWith(SIGNATURE.slice(0, 200))),
  valid.fails('second', 'A good signature does not excuse a bad one', inStore(SIGNATURE, OTHER.sign(INTENT))),

  signer.ok('listed', 'The key is on the list', allowing(LIST)),
  signer.ok('one-of-two', 'One of two keys is on the list', allowing(LIST, inStore(OTHER_SIGNATURE, SIGNATURE))),
  signer.none('no-list', 'With no list there is no check', SIGNED),
  signer.none('list-in-evidence', 'A list that comes with the evidence is not used', [
    ...SIGNED,
    loose('allowed_signers', LIST),
  ]),
  signer.fails('not-listed', 'The key is not on the list', allowing(OTHER.line('other@example.org'))),
  signer.fails('unsigned', 'An unsigned verdict', allowing(LIST, wholeChain())),
  signer.fails('empty-list', 'An empty list allows nobody', allowing('')),
  signer.fails('expired', 'The key has expired', allowing(CI.line('ci@example.org', 'valid-before="20200101"'))),
  signer.fails('namespace', 'The key is allowed only for Git', allowing(CI.line('ci@example.org', 'namespaces="git"'))),
  signer.fails('invalid', 'A listed key’s signature of something else', allowing(LIST, signedWith(CI.sign(INTENT))), {
    also: ['signature.valid'],
  }),
];
