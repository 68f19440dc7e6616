// Run by limits.test.ts in a process of its own: verifies one made-up input and prints what came of it.
import { nodeHasher } from '../../../src/node/disk/hasher.ts';
import { memoryFile, verify, type Bytes, type Input } from '../../../src/lib/index.ts';
import { chainOf, ENTRIES, jsonFile, manifestOf, problemsOf } from '../../support/evidence.ts';
import { longNamed, TAR_END, tarHeader, tarOf } from './packing.ts';

const [MiB, GiB] = [2 ** 20, 2 ** 30];
const { files, loose, verdict, manifest, tree } = chainOf({ scope: { exclusions: ['node_modules'] } });

/** `start`, then `filler` bytes up to `size`. */
function padded(start: Uint8Array, filler: number, size: number): Bytes {
  const chunk = Buffer.alloc(MiB, filler);
  return {
    size,
    read: async () => Buffer.alloc(size, filler).fill(start, 0, start.length),
    async *stream(from = 0) {
      if (from < start.length) yield Buffer.from(start.subarray(from));
      for (let at = Math.max(from, start.length); at < size; at += MiB) yield chunk.subarray(0, size - at);
    },
  };
}

/** The subject as a tar, with `amount` more members that are made as it is read. */
function tarWith(amount: number, member: (index: number) => Buffer): Input[] {
  async function* stream() {
    yield tarOf(ENTRIES).subarray(0, -TAR_END.length);
    for (let index = 0; index < amount; index++) yield member(index);
    yield TAR_END;
  }
  const read = () => Promise.reject(new Error('An archive must be streamed.'));
  return [...loose, { type: 'file', name: 'project.tar', bytes: { size: Infinity, read, stream } as Bytes }];
}

const ownBytes = ENTRIES.reduce((total, entry) => total + entry.content.length, 0);
const ownNames = ENTRIES.reduce((total, entry) => total + entry.path.length, 0);
const deep = (levels: number) => `node_modules${'/a'.repeat(levels - 1)}`;

/** Each makes input that is `over` past a limit. */
const CASES: Record<string, (over: number) => Input[]> = {
  'size of a manifest'(over) {
    const bytes = padded(Buffer.from(JSON.stringify(manifest)), 0x20, 256 * MiB + over);
    return [{ type: 'file', name: 'manifest.json', bytes }, files.verdict, files.intent, tree];
  },
  'JSON values'(over) {
    const text = `{"schema_version":"subject-manifest.v1","entries":[${'{},'.repeat(6_000_000 - 4 + over)}{}]}`;
    return [...loose, tree, memoryFile('a.json', text)];
  },
  'JSON size'(over) {
    const bytes = padded(Buffer.from(JSON.stringify(verdict)), 0x20, 16 * MiB + over);
    return [{ type: 'file', name: 'verdict.json', bytes }, files.manifest, files.intent, tree];
  },
  'JSON depth': (over) => [...loose, tree, memoryFile('a.json', '['.repeat(64 + over) + ']'.repeat(64 + over))],
  'files in a tar'(over) {
    const amount = 1_000_000 - ENTRIES.length + over;
    const header = tarHeader(`node_modules/${'m'.repeat(12)}`);
    // Each digit of the name is offset by another, so that one checksum serves every header.
    function write(block: Buffer, index: number) {
      for (let at = 13, rest = index; at < 25; at += 2, rest = Math.floor(rest / 10)) {
        block[at] += rest % 10;
        block[at + 1] -= rest % 10;
      }
    }
    return tarWith(1000, (batch) => {
      const blocks = Buffer.alloc(512 * Math.min(1000, amount - batch * 1000), header);
      for (let n = 0; n * 512 < blocks.length; n++) write(blocks.subarray(n * 512), batch * 1000 + n);
      return blocks;
    });
  },
  'files in a folder'(over) {
    const more = Array.from({ length: 1_000_000 - ENTRIES.length + over }, (_, n) => ({ name: `${n}`, kind: 'file' }));
    const list = async (path: string) => [...(await tree.list(path)), ...(path ? [] : more)];
    return [...chainOf({ scope: { declared_roots: ['README.md', 'bin', 'src'] } }).loose, { ...tree, list } as Input];
  },
  'bytes in a tar'(over) {
    const size = 64 * GiB - ownBytes + over;
    const own = tarOf(ENTRIES).subarray(0, -TAR_END.length);
    const start = Buffer.concat([own, tarHeader('node_modules/large', { size })]);
    const bytes = padded(start, 0, start.length + Math.ceil(size / 512) * 512 + TAR_END.length);
    return [...loose, { type: 'file', name: 'project.tar', bytes }];
  },
  'bytes in a folder'(over) {
    const sizes: Record<string, number> = { 'README.md': 32 * GiB, 'bin/greet': 32 * GiB + over };
    const never = () => process.exit(1);
    const open = async (path: string) => ({ size: sizes[path] ?? 0, read: async () => Buffer.of(), stream: never });
    return [...loose, { ...tree, open }];
  },
  'length of a path': (over) => tarWith(1, () => longNamed('node_modules/'.padEnd(65_535 + over, 'a'))),
  'length of all paths'(over) {
    const total = 256 * MiB - ownNames + over;
    const lengthOf = (index: number) => Math.min(32_768, total - index * 32_768);
    return tarWith(8192, (index) => longNamed(`node_modules/${index}/`.padEnd(lengthOf(index), 'a')));
  },
  'depth of a path in a tar': (over) => tarWith(1, () => longNamed(deep(2048 + over))),
  'depth of a path in a manifest'(over) {
    const entries = [{ path: deep(2048 + over), content: '' }];
    return [...loose, tree, jsonFile('deep.json', manifestOf(entries, { exclusions: ['*.log', 'dist'] }))];
  },
};

const [name, over] = process.argv.slice(2);
const result = await verify({ inputs: CASES[name](Number(over)) }, { hasher: nodeHasher });
const refusal = result.checks.find((check) => check.rule === 'input.limit')?.message;
console.log(
  JSON.stringify({ problems: problemsOf(result), refusal, megabytes: process.resourceUsage().maxRSS / 1024 }),
);
