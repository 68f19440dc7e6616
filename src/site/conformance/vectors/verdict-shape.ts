import { about, CRITERION, FAIL, FINDING, NONE_INTACT, VERDICT, verdictFile, type Fields } from '../kit/index.ts';

const shape = about('verdict.shape', 'incomplete');
const timestamp = about('verdict.timestamp', 'incomplete');

const good = (name: string, title: string, fields: Fields) => shape.ok(name, title, [verdictFile(fields)]);
/** Built on a FAIL, so that no rule for a PASS applies. */
const bad = (name: string, title: string, fields: Fields, pointer?: string) =>
  shape.fails(name, title, [verdictFile({ ...FAIL, ...fields })], { pointer, verdicts: [] });
const criterion = (fields: Fields) => ({ criteria: [{ ...CRITERION, ...fields }] });
const finding = (fields: Fields) => ({ findings: [{ ...FINDING, ...fields }] });
const attestation = (fields: Fields) => ({ freshness_attestation: { ...VERDICT.freshness_attestation, ...fields } });

const GOOD_TIMES = {
  utc: '2026-09-09T12:00:00Z',
  offset: '2026-09-09T23:59:59+05:45',
  'minus-zero': '2026-09-09T12:00:00-00:00',
  'long-fraction': '2026-09-09T12:00:00.123456789012Z',
  'leap-day': '2024-02-29T12:00:00Z',
  'leap-century': '2000-02-29T12:00:00Z',
  future: '9999-12-31T23:59:59Z',
};

const BAD_TIMES = {
  'no-leap-day': '2026-02-29T12:00:00Z',
  'no-leap-century': '2100-02-29T12:00:00Z',
  'day-31': '2026-09-31T12:00:00Z',
  'month-13': '2026-13-01T12:00:00Z',
  'hour-24': '2026-09-09T24:00:00Z',
  'leap-second': '2016-12-31T23:59:60Z',
  'one-digit-hour': '2026-09-09T1:00:00Z',
  'no-seconds': '2026-09-09T12:00Z',
  'no-zone': '2026-09-09T12:00:00',
  'date-only': '2026-09-09',
  space: '2026-09-09 12:00:00Z',
  'lowercase-t': '2026-09-09t12:00:00Z',
  'lowercase-z': '2026-09-09T12:00:00z',
  'comma-fraction': '2026-09-09T12:00:00,5Z',
  'empty-fraction': '2026-09-09T12:00:00.Z',
  'offset-without-colon': '2026-09-09T12:00:00+0200',
  'offset-24': '2026-09-09T12:00:00+24:00',
  'offset-minute-60': '2026-09-09T12:00:00+23:60',
  'wide-digits': '２０２６-09-09T12:00:00Z',
};

export default [
  good('pass', 'A PASS with only the required fields', {}),
  good('optional-fields', 'A reason and a class', {
    ...criterion({ reason: 'Tested.' }),
    ...finding({ class: 'style' }),
  }),
  good('empty-reason', 'A reason may be empty', criterion({ reason: '' })),
  good('blank-id', 'An id of white space is not empty', criterion({ id: ' ' })),
  good('repeated-ids', 'Criterion ids need not be unique', { criteria: [CRITERION, CRITERION] }),
  good('fail-without-cause', 'A FAIL needs no finding and no failed criterion', { verdict: 'FAIL' }),
  good('class-feff', 'A class of U+FEFF is not blank, though JavaScript trims it', finding({ class: '\ufeff' })),
  good('class-001f', 'A class of U+001F is not blank, though Python strips it', finding({ class: '\u001f' })),
  bad('class-space', 'A class of one space', finding({ class: ' ' }), '/findings/0/class'),
  bad(
    'class-0085',
    'A class of U+0085 is blank, though JavaScript keeps it',
    finding({ class: '\u0085' }),
    '/findings/0/class',
  ),
  bad('class-null', 'A null class', finding({ class: null }), '/findings/0/class'),
  bad('reason-null', 'A null reason', criterion({ reason: null }), '/criteria/0/reason'),
  bad('unknown-field', 'An unknown field', { notes: 'Looks fine.' }),
  bad('unknown-nested-field', 'An unknown field in a criterion', criterion({ weight: 'high' })),
  bad('proto-field', 'A field named __proto__', { ['__proto__']: null }),
  bad('key-case', 'The key Verdict beside verdict', { Verdict: 'PASS' }),
  bad('nested-key-case', 'The key Source in place of source', attestation({ source: undefined, Source: 'runtime' })),
  bad('missing-field', 'No not_checked', { not_checked: undefined }),
  bad('missing-nullable', 'A field that may be null must still be there', { freshness_attestation: undefined }),
  bad('result-case', 'The result in lower case', { verdict: 'pass' }, '/verdict'),
  bad('result-warn', 'The result WARN', criterion({ result: 'WARN' }), '/criteria/0/result'),
  bad('no-criteria', 'An empty list of criteria', { criteria: [] }, '/criteria'),
  bad('null-list', 'Null in place of a list', { findings: null }, '/findings'),
  bad('null-item', 'Null in a list', { checked: ['src', null] }, '/checked/1'),
  bad('empty-item', 'An empty string in a list', { evidence_refs: [''] }, '/evidence_refs/0'),
  bad('empty-identity', 'An empty author', { author_context_id: '' }, '/author_context_id'),
  bad('number', 'A number as an id', criterion({ id: 1 }), '/criteria/0/id'),
  bad(
    'finding-without-evidence',
    'A finding that cites nothing',
    finding({ evidence_refs: [] }),
    '/findings/0/evidence_refs',
  ),
  bad(
    'attestation-source',
    'An attestation from an unknown source',
    attestation({ source: 'self' }),
    '/freshness_attestation/source',
  ),
  bad(
    'digest-case',
    'A digest in upper case',
    { acceptance_digest: VERDICT.acceptance_digest.toUpperCase() },
    '/acceptance_digest',
  ),
  bad(
    'digest-prefix',
    'A digest that starts with sha256:',
    { acceptance_digest: `sha256:${VERDICT.acceptance_digest}` },
    '/acceptance_digest',
  ),
  bad(
    'digest-newline',
    'A digest and a newline, which $ allows in Python',
    { acceptance_digest: `${VERDICT.acceptance_digest}\n` },
    '/acceptance_digest',
  ),

  ...Object.entries(GOOD_TIMES).map(([name, validated_at]) =>
    timestamp.ok(name, `The time ${validated_at}`, [verdictFile({ validated_at })]),
  ),
  ...Object.entries(BAD_TIMES).map(([name, validated_at]) =>
    timestamp.fails(name, `The time ${validated_at}`, [verdictFile({ validated_at })], NONE_INTACT),
  ),
  timestamp.fails('final-newline', 'A time followed by a newline', [
    verdictFile({ validated_at: '2026-09-09T12:00:00Z\n' }),
  ]),
];
