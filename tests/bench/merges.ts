// A branch with many merged pull requests, each with a signed PASS, written straight into Git.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { packBundle } from '../../src/lib/create/bundle.ts';
import { testKey } from '../../src/site/conformance/kit/sign.ts';
import { manifestOf, receiptOf, storeEntries, verdictOf } from '../support/evidence.ts';

/** So many pull requests are open at once, and start from the same commit. */
const OPEN_AT_ONCE = 5;
const KEY = testKey('bench');
const SETTINGS = JSON.stringify({ signers: 'signers', checks: [{ id: 'test', run: ['npm', 'test'] }] });

const data = (content: string | Uint8Array) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];

function commit(ref: string, time: number, parents: string, files: Record<string, string | Uint8Array>) {
  const edits = Object.entries(files).flatMap(([path, content]) => [`M 644 inline ${path}\n`, ...data(content)]);
  const header = `commit ${ref}\ncommitter bench <bench@example.org> ${1_700_000_000 + time * 600} +0000\n`;
  return [header, ...data(`Change ${time}`), parents, ...edits];
}

const entriesOf = (files: Record<string, string>) =>
  Object.entries(files).map(([path, content]) => ({ path, content }));

/** A signed PASS of the change from `was` to `files`. */
async function bundleFor(number: number, base: string, files: Record<string, string>, was = {}) {
  const intent = `# Add part ${number}\n\n- AC-1: It is there.\n`;
  const declared_roots = Object.keys(files);
  const before = manifestOf(entriesOf(was), { declared_roots });
  const manifest = manifestOf(entriesOf(files), {
    declared_roots,
    base_manifest_digest: before.canonical_manifest_digest,
  });
  const receipt = receiptOf(manifest);
  const verdict = verdictOf(manifest, intent, { evidence_refs: [receipt.reference, `git-base:${base}`] });
  const stored = storeEntries({ verdict, manifest, intent });
  const signature = { path: `${stored[0].path}.sig`, content: KEY.sign(stored[0].content) };
  const parts = [...stored, storeEntries({ verdict, manifest: before, intent })[1], receipt, signature];
  const { content } = await packBundle(parts.map(({ path, content }) => ({ path, content: Buffer.from(content) })));
  return { name: `${verdict.artifact_digest.slice(0, 12)}.tar.gz`, content };
}

const partOf = (number: number) => ({ [`src/${number % 50}/${number}.js`]: `export default ${number};\n` });

async function judgedFiles(number: number, base: string) {
  const { name, content } = await bundleFor(number, base, partOf(number));
  return { ...partOf(number), [`.evidence/${name}`]: content };
}

function startRepository(top: string) {
  mkdirSync(top, { recursive: true });
  const git = (args: string[], parts: (string | Uint8Array)[] = []) =>
    execFileSync('git', args, { cwd: top, input: Buffer.concat(parts.map((part) => Buffer.from(part))) }).toString();
  const write = (parts: (string | Uint8Array)[]) => git(['fast-import', '--quiet', '--force'], parts);
  git(['init', '-q', '-b', 'main']);
  write(commit('refs/heads/main', 0, '', { 'ao-evidence.json': SETTINGS, signers: KEY.line('ci') }));
  return { git, write };
}

/** Squashed pull requests whose verdicts CI keeps under refs. Every second one also edits the same file. */
export async function makeKept(top: string, count: number): Promise<string> {
  const { git, write } = startRepository(top);
  const changes = Array.from({ length: count }, (_, at) => ({
    ...(at % 2 === 0 && { VERSION: `${at}\n` }),
    ...partOf(at + 1),
  }));
  write([
    `reset refs/heads/main\nfrom ${git(['rev-parse', 'main'])}`,
    ...changes.flatMap((files, at) => commit('refs/heads/main', at + 1, '', files)),
  ]);
  const bases = git(['rev-list', '--reverse', 'main']).split('\n');
  const refs = [];
  for (const [at, files] of changes.entries()) {
    const was = at % 2 === 0 && at > 0 ? { VERSION: `${at - 2}\n` } : {};
    const { content } = await bundleFor(at + 1, bases[at], files, was);
    refs.push(...commit(`refs/ao-evidence/${at + 1}/verdict`, at + 1, '', { 'verdict.tar.gz': content }));
  }
  write(refs);
  git(['gc', '-q']);
  return top;
}

export async function makeMerges(top: string, count: number): Promise<string> {
  const { git, write } = startRepository(top);
  for (let first = 1; first <= count; first += OPEN_AT_ONCE) {
    const base = git(['rev-parse', 'main']).trim();
    const parts = [`reset refs/heads/main\nfrom ${base}\n`];
    for (let number = first; number < first + OPEN_AT_ONCE; number++) {
      const files = await judgedFiles(number, base);
      parts.push(...commit('refs/heads/work', number, `from ${base}\n`, files));
      parts.push(...commit('refs/heads/main', number, 'merge refs/heads/work\n', files));
    }
    write(parts);
  }
  git(['repack', '-adq']);
  return top;
}
