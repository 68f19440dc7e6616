// Reads the file described under ALLOWED SIGNERS in ssh-keygen(1). Where ssh-keygen skips a bad line, this refuses the
// file, so that a typing mistake is not reported as an unknown signer. No message quotes a line: it may be a secret.
import { base64 } from '@scure/base';
import { patternMatcher } from '../contracts/pattern.ts';
import { EvidenceError } from '../errors.ts';
import { quote } from '../wording.ts';
import { belongsTo, keyTypeOf, readKey, unsupportedKeyType } from './keys.ts';
import { SIGNATURE_NAMESPACE, type SigningKey } from './verify.ts';

/** One line of an allowed-signers file. */
export interface AllowedSigner {
  line: number;
  /** Names or patterns. One that starts with `!` takes names away. */
  principals: string[];
  /** The public key's type, and the key in base64. */
  type: string;
  blob: string;
  /** Patterns, as for `principals`. Absent, any namespace is allowed. */
  namespaces?: string[];
  /** In milliseconds since 1970. Both ends are included. */
  validAfter?: number;
  validBefore?: number;
  /** Set where the line accepts no signature here, with the reason. */
  unsupported?: string;
}

type Options = Pick<AllowedSigner, 'namespaces' | 'validAfter' | 'validBefore' | 'unsupported'>;

const FORM =
  'Each line is `NAME [OPTIONS] KEY`, such as `ana@example.com ssh-ed25519 AAAA…`, with the key from a `.pub` file.';

class LineError extends Error {}

/** Local time unless it ends in `Z` or `UTC`. */
function readTime(option: string, text: string): number {
  const [, year, month, day, hour = '00', minute = '00', second = '00', zone] =
    /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(Z|UTC)?$/i.exec(text) ?? [];
  const written = `${year}-${month}-${day}T${hour}:${minute}:${second}`;
  const inUtc = new Date(`${written}Z`);
  if (inUtc.getTime() > 0 && inUtc.toISOString().startsWith(written))
    return zone ? inUtc.getTime() : Date.parse(written);
  throw new LineError(`has a ${option} that is no time of the form YYYYMMDD or YYYYMMDDHHMM[SS], with Z for UTC`);
}

/** As in OpenSSH, `\"` is the only escape. */
const QUOTED = String.raw`"(?:\\"|\\(?!")|[^"\\])*"`;
const OPTIONS = new RegExp(String.raw`^((?:${QUOTED}|[^ \t"])+)[ \t]+(.*)$`, 's');
const OPTION = new RegExp(String.raw`(?:${QUOTED}|[^,"])+`, 'g');
const QUOTED_VALUE = new RegExp(`^=${QUOTED}$`);

function readOptions(text: string): Options {
  const options: Options = {};
  const seen = new Set<string>();
  for (const [option] of text.matchAll(OPTION)) {
    const name = option.split('=', 1)[0]?.toLowerCase() ?? '';
    if (option.toLowerCase() === 'cert-authority') {
      options.unsupported = 'cert-authority is not supported. List each signer’s own key.';
      continue;
    }
    if (!['namespaces', 'valid-after', 'valid-before'].includes(name))
      throw new LineError(`has the unknown option ${quote(name)}. Several names are joined by commas, with no space`);
    if (!QUOTED_VALUE.test(option.slice(name.length))) throw new LineError(`needs ${name}="…", with the double quotes`);
    if (seen.has(name)) throw new LineError(`gives ${name} twice`);
    seen.add(name);
    const value = option.slice(name.length + 2, -1).replaceAll('\\"', '"');
    if (name === 'namespaces') options.namespaces = value.split(',');
    else options[name === 'valid-after' ? 'validAfter' : 'validBefore'] = readTime(name, value);
  }
  if (text.endsWith(',')) throw new LineError('has a comma after its last option');
  if ((options.validBefore ?? Infinity) <= (options.validAfter ?? 0))
    throw new LineError('has a valid-before that is not later than its valid-after');
  return options;
}

/** The key at the start of `text`, if there is one. What follows it is a comment. */
function keyAtStart(text: string): Pick<AllowedSigner, 'type' | 'blob' | 'unsupported'> | undefined {
  const [name = '', blob = ''] = text.split(/[ \t]+/, 2);
  try {
    const bytes = new Uint8Array(base64.decode(blob));
    const type = keyTypeOf(bytes);
    if (!belongsTo(type, name)) return undefined;
    const unsupported = unsupportedKeyType(type);
    return unsupported ? { type, blob, unsupported } : { type: readKey(bytes).type, blob };
  } catch {
    return undefined;
  }
}

function readLine(text: string): Omit<AllowedSigner, 'line'> {
  if (text.includes('\0')) throw new LineError('is not UTF-8 text. If the file is UTF-16, save it as UTF-8');
  if (text.includes('\r'))
    throw new LineError('has a lone carriage return. Save the file with LF or CRLF line endings');
  if (/^-----BEGIN .*PRIVATE KEY/.test(text)) throw new LineError('starts a private key, which must not be shared');
  if (keyAtStart(text)) throw new LineError('has a key with no name before it');
  // The names end at a blank or, where they hold a quote, at the closing one.
  const [, plain = '', quoted = '', rest] = /^([^ \t"]*)(?:"([^"]*)"|[ \t])[ \t]*(.+)$/s.exec(text) ?? [];
  if (!rest) throw new LineError(text.includes('"') ? 'has a quote that is not closed' : 'has no key');
  const principals = (plain + quoted).split(',').filter(Boolean);
  const direct = keyAtStart(rest);
  if (direct) return { principals, ...direct };
  const [, options = '', afterOptions = ''] = OPTIONS.exec(rest) ?? [];
  const key = keyAtStart(afterOptions);
  if (!key) throw new LineError('has no whole public key after its names and options');
  return { principals, ...key, ...readOptions(options) };
}

/** Reads an OpenSSH allowed-signers file. Throws an `EvidenceError` with the code `signers.invalid` at a bad line. */
export function parseAllowedSigners(text: string): AllowedSigner[] {
  return text.split('\n').flatMap((written, index) => {
    // `trim` takes a byte order mark and a carriage return too.
    const [line, content] = [index + 1, written.trim()];
    if (/^(#[^\r]*)?$/.test(content)) return [];
    try {
      return { line, ...readLine(content) };
    } catch (error) {
      if (!(error instanceof LineError)) throw error;
      throw new EvidenceError('signers.invalid', `Line ${line} of the allowed signers ${error.message}.`, {
        hint: FORM,
      });
    }
  });
}

/** Whether the first line that is no comment has a name and then a public key. */
export function looksLikeSigners(text: string): boolean {
  const first = text.split('\n').find((line) => !/^\s*(#|$)/.test(line)) ?? '';
  return /\S[ \t]+(ssh|ecdsa|sk)-\S+[ \t]+AAAA/.test(first);
}

type SignerResult =
  | { status: 'allowed'; principals: string[] }
  | { status: 'not-listed' | 'namespace' | 'expired' | 'not-yet-valid' | 'untouched'; reason: string };

/** PATTERNS in ssh_config(5): only `*` and `?` are special. */
function matches(pattern: string, text: string): boolean {
  return /[*?]/.test(pattern) ? patternMatcher([pattern.replaceAll('[', '[[]')])(text) : pattern === text;
}

/** Some pattern must match, and none that starts with `!`. */
function listMatches(patterns: readonly string[], text: string): boolean {
  const matching = patterns.filter((pattern) => matches(pattern.replace(/^!/, ''), text));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

const inUtc = (time: number) => new Date(time).toISOString().replace('.000', '');

function judge(signer: AllowedSigner, now: number): SignerResult {
  const { line, namespaces, validAfter = 0, validBefore = Infinity } = signer;
  const principals = signer.principals.filter((name) => !name.startsWith('!') && listMatches(signer.principals, name));
  const where = `Line ${line} of the allowed signers`;
  if (signer.unsupported) return { status: 'not-listed', reason: `${where} has the key, but ${signer.unsupported}` };
  if (principals.length === 0) return { status: 'not-listed', reason: `${where} has the key, and allows it no name.` };
  if (namespaces && !listMatches(namespaces, SIGNATURE_NAMESPACE))
    return { status: 'namespace', reason: `${where} does not allow the key the namespace "${SIGNATURE_NAMESPACE}".` };
  if (now < validAfter)
    return { status: 'not-yet-valid', reason: `${where} allows the key only from ${inUtc(validAfter)}.` };
  if (now > validBefore)
    return { status: 'expired', reason: `${where} allowed the key only until ${inUtc(validBefore)}.` };
  return { status: 'allowed', principals };
}

/** Under which names the list allows this key to sign a verdict at that time, or why it does not. */
export function findSigner(
  signers: readonly AllowedSigner[],
  key: Pick<SigningKey, 'blob' | 'touched'>,
  now: Date | number = Date.now(),
): SignerResult {
  const wholeSeconds = Math.floor(Number(now) / 1000) * 1000;
  if (Number.isNaN(wholeSeconds)) throw new TypeError('The time to check a signer at is not a valid date.');
  const results = signers.filter(({ blob }) => blob === key.blob).map((signer) => judge(signer, wholeSeconds));
  const principals = new Set(results.flatMap((result) => (result.status === 'allowed' ? result.principals : [])));
  // Without a touch, any program on the signer's machine could have used the key. `ssh-keygen -Y verify` lets that pass.
  if (principals.size > 0 && key.touched === false)
    return { status: 'untouched', reason: 'The hardware key is listed, but it made this signature without a touch.' };
  if (principals.size > 0) return { status: 'allowed', principals: [...principals] };
  const unusable = signers.find((signer) => signer.unsupported);
  const note = unusable ? ` Line ${unusable.line} was not used: ${unusable.unsupported}` : '';
  return results[0] ?? { status: 'not-listed', reason: `The key is not among the allowed signers.${note}` };
}
