const DIGEST = 'ab'.repeat(32);

const TIMES = [
  ...['Z', 'z', '', '+02:00', '-00:00', '+23:59', '+24:00', '+00:60', '+0200', '+02', '.5Z', ',5Z', '.Z', 'Z\n'].map(
    (ending) => `2026-09-09T12:00:00${ending}`,
  ),
  ...['T23:59:60Z', 'T24:00:00Z', 'T1:00:00Z', 't12:00:00Z', ' 12:00:00Z', 'T12:00Z'].map(
    (time) => `2026-12-31${time}`,
  ),
  ...['2026-02-29', '2024-02-29', '1900-02-29', '2000-02-29', '2026-04-31', '2026-13-01', '0000-01-01'].map(
    (date) => `${date}T12:00:00Z`,
  ),
];

const VALUES = [
  ...[null, true, false, 0, -1, 1.5, 2 ** 53, {}, { a: null }, { a: 1 }, [], [''], ['x'], [null], [{}]],
  ...['', ' ', '\u0085', '\ufeff', 'x', '😀', 'implementer-1'],
  ...['PASS', 'pass', 'FAIL', 'NOT_PROVEN', 'NOT_BUILT', 'WARN', 'caller', 'file', 'symlink', 'deletion'],
  ...[DIGEST, DIGEST.toUpperCase(), DIGEST.slice(1), `${DIGEST}0`, `${DIGEST}\n`],
  ...['.', '..', '...', 'src', 'src/slug.js', './src', 'src/', '/src', 'src//a', 'src/../a', 'src\\a', 'src/\0'],
  ...TIMES,
];

function* containersIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return;
  yield { value, path };
  for (const [key, member] of Object.entries(value)) yield* containersIn(member, [...path, key]);
}

/** The document with one thing changed: each value replaced or removed, each key recased, each list or object grown. */
export function* mutationsOf(example) {
  // A field that is undefined is in no file.
  const seed = JSON.parse(JSON.stringify(example));
  for (const { value, path } of containersIn(seed)) {
    const mutation = (what, edit) => {
      const document = structuredClone(seed);
      edit(path.reduce((part, key) => part[key], document));
      return { change: `/${path.join('/')}: ${what}`, document };
    };
    for (const key of Object.keys(value)) {
      for (const other of VALUES) yield mutation(`${key} = ${JSON.stringify(other)}`, (part) => (part[key] = other));
      if (Array.isArray(value)) {
        yield mutation(`remove ${key}`, (part) => part.splice(Number(key), 1));
        yield mutation(`repeat ${key}`, (part) => part.push(part[key]));
      } else {
        yield mutation(`remove ${key}`, (part) => delete part[key]);
        yield mutation(`recase ${key}`, (part) => (part[key.toUpperCase()] = part[key]));
      }
    }
    if (Array.isArray(value)) yield mutation('reverse', (part) => part.reverse());
    else
      for (const key of ['digest', 'plan_packet_digest']) yield mutation(`add ${key}`, (part) => (part[key] = DIGEST));
  }
}

/** Every string of at most `length` of these characters. */
export function stringsOver(characters, length) {
  if (length === 0) return [''];
  return ['', ...stringsOver(characters, length - 1).flatMap((rest) => characters.map((first) => first + rest))];
}
