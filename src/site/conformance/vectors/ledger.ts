import { about, besideChain, crlf, edit, LEDGER, loose } from '../kit/index.ts';

const chain = about('ledger.chain', 'incomplete');

const TEXT = LEDGER.join('');
const ledger = (text: string) => [loose('ledger.jsonl', text)];

export default [
  chain.ok('alone', 'A ledger is no verdict, so alone it is incomplete', ledger(TEXT)),
  chain.ok('beside-verdict', 'A ledger beside a whole chain', besideChain(...ledger(TEXT)), {
    outcome: 'consistent',
  }),
  chain.ok('crlf', 'A ledger saved with CRLF', ledger(crlf(TEXT))),
  chain.ok('tail-cut', 'The chain cannot show that its last record was removed', ledger(LEDGER.slice(0, -1).join(''))),
  chain.fails('edited', 'An edited record', ledger(edit(TEXT, 'keep-accents', 'drop-accents')), { line: 2 }),
  chain.fails('removed', 'A record removed from the middle', ledger(LEDGER.toSpliced(1, 1).join('')), { line: 2 }),
  chain.fails('torn', 'A last line that was cut short', ledger(TEXT.slice(0, -30)), { line: 3 }),
];
