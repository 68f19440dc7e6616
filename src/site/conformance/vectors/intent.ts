import {
  about,
  BOM,
  compared,
  crlf,
  file,
  FILES,
  INTENT,
  intentFile,
  loose,
  MANIFEST,
  pinnedTo,
  project,
  RECORDS_PASS,
  sha256,
  stored,
  VERDICT,
  verdictFile,
} from '../kit/index.ts';

const address = about('intent.address', 'incomplete');
const intent = about('chain.intent', 'incomplete');

const OTHER = 'AC-1: any greeting will do.\n';
const TICKET = '# Greet by name\n\n- AC-1: it greets.\n';
const NOT_TEXT = Uint8Array.of(0xff, 0xfe, 0x00, 0x80);

const snapshot = (text: string) => [loose(`${sha256(INTENT)}.intent`, text)];
const given = (text: string | Uint8Array, name = 'intent.md') => [verdictFile(), loose(name, text)];
const judging = (name: string, bytes: string | Uint8Array) => [
  verdictFile({ acceptance_digest: sha256(bytes) }),
  loose(name, bytes),
];
const inTree = (path: string, text = INTENT) => [verdictFile(), project([file(path, text)])];
const besideTicket = (text: string) => [...judging('a.md', TICKET), loose('ticket.md', text)];
const PLAN = file('src/plan.md', INTENT);

export default [
  address.ok('own-digest', 'A snapshot named by its SHA-256', snapshot(INTENT)),
  address.ok('empty', 'An empty snapshot', [
    loose('e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855.intent', ''),
  ]),
  address.none('plain-name', 'Another name is not judged', given(INTENT, 'plan.intent')),
  address.fails('edited', 'A snapshot with other text', snapshot(OTHER)),
  address.fails('crlf', 'A snapshot saved with CRLF', snapshot(crlf(INTENT)), { cause: 'line-endings' }),
  address.fails('bom', 'A snapshot saved with a byte order mark', snapshot(BOM + INTENT), { cause: 'bom' }),
  address.fails('final-newline', 'A snapshot without its final newline', snapshot(INTENT.trimEnd()), {
    cause: 'final-newline',
  }),
  address.fails(
    'wanted-bytes',
    'The verdict’s intent under another digest’s name',
    given(INTENT, `${sha256(OTHER)}.intent`),
  ),

  intent.ok('exact', 'The intent as it was judged', given(INTENT)),
  intent.ok('any-name', 'The digest finds an intent under any name', given(INTENT, 'verdict-notes.json')),
  intent.ok('not-text', 'An intent need not be text', judging('plan', NOT_TEXT)),
  intent.ok(
    'judged-with-bom',
    'An intent that was judged with a mark and CRLF',
    judging('plan.md', BOM + crlf(INTENT)),
  ),
  intent.ok(
    'is-a-manifest',
    'An intent whose content is a manifest',
    judging('plan.json', stored({ ...MANIFEST, exclusions: null })),
  ),
  intent.fails('among-others', 'Another intent fails even beside the right one', [
    ...given(OTHER, 'old-intent.md'),
    intentFile,
  ]),
  intent.fails(
    'pinned',
    'Another intent fails even under a pin',
    pinnedTo(VERDICT, [...given(OTHER, 'old-intent.md'), intentFile]),
  ),
  intent.fails(
    'edited-ticket',
    'An edited copy keeps its title and a criterion, whatever its name',
    besideTicket(`${TICKET}- AC-2: it trims.\n`),
  ),
  intent.fails(
    'near-copy',
    'A copy that differs in under a tenth of its characters',
    besideTicket(TICKET.replace('AC-1', 'AC-l').replace('name', 'game')),
  ),
  intent.ok(
    'same-title',
    'Another ticket with the same title is no copy',
    besideTicket(TICKET.replace('it greets', 'each line is summed')),
  ),
  intent.fails('utf-16', 'An intent saved as UTF-16', given(Buffer.from(BOM + INTENT, 'utf16le'), 'plan.md'), {
    cause: 'encoding',
  }),
  intent.ok('in-tree', 'In a tree, under a name that contains intent', inTree('docs/intent.md')),
  intent.ok(
    'subject-entry',
    'The intent is one of the subject’s entries',
    compared([...FILES, PLAN], [...FILES, PLAN]).filter((input) => input !== intentFile),
    { outcome: 'consistent' },
  ),
  intent.unchecked('absent', 'A verdict alone', [verdictFile()], RECORDS_PASS),
  intent.unchecked('unrelated-file', 'An unrelated file is not taken for the intent', given(OTHER, 'notes.md')),
  intent.unchecked('other-in-tree', 'Another intent in a tree is not taken for it', inTree('docs/intent.md', OTHER)),
  intent.unchecked('in-node-modules', 'node_modules is not searched', inTree('node_modules/a/intent.md')),
  intent.fails('other-text', 'A file named as an intent, with other text', given(OTHER)),
  intent.fails('chosen', 'A chosen intent is the only one tried', {
    inputs: [...given(OTHER, 'notes.md'), intentFile],
    intent: 'notes.md',
  }),
  intent.fails('crlf', 'CRLF marks a file as the intent, and fails it', given(crlf(INTENT), 'plan.md'), {
    cause: 'line-endings',
  }),
  intent.fails('bom', 'A byte order mark is not dropped from an intent', given(BOM + INTENT), { cause: 'bom' }),
  intent.fails('final-newline', 'An intent pasted without its final newline', given(INTENT.trimEnd()), {
    cause: 'final-newline',
  }),
  intent.fails('normalised', 'An intent in another Unicode form', [
    verdictFile({ acceptance_digest: sha256('caf\u00e9\n') }),
    loose('intent.md', 'cafe\u0301\n'),
  ]),
];
