import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { memoryFile, verify, type FileInput, type MemoryEntry } from '../../../src/lib/index.ts';
import { chainOf, ENTRIES, problemsOf } from '../../support/evidence.ts';
import { TAR_END, tarMember, tarOf, zipOf } from './packing.ts';

/** As a disk or a network gives it: in chunks that line up with nothing. A borrowed one is then taken back. */
function chunked(name: string, content: Uint8Array): FileInput {
  async function* stream(start = 0) {
    for (let at = start; at < content.length; at += 333) yield new Uint8Array(content.subarray(at, at + 333));
  }
  async function* borrowStream(start) {
    for (let at = start; at < content.length; at += 1536) {
      const chunk = new Uint8Array(content.subarray(at, at + 1536));
      yield chunk;
      chunk.fill(0xff).buffer.transfer();
    }
  }
  const file = memoryFile(name, content);
  return { ...file, bytes: { ...file.bytes, stream, borrowStream } };
}

const problemsIn = async (name: string, content: Uint8Array, entries = ENTRIES, scope = {}) =>
  problemsOf(await verify({ inputs: [...chainOf({ entries, scope }).loose, chunked(name, content)] }));

describe('archives made by real tools', () => {
  const longPath = `${'long/'.repeat(25)}${'n'.repeat(90)}.txt`;
  const entries: MemoryEntry[] = [
    ...ENTRIES,
    { path: longPath, content: 'Far down\n' },
    { path: 'empty', content: '' },
    { path: 'docs/été 日本語 😀.md', content: 'Composed\n' },
    { path: 'docs/cafe\u0301.md', content: 'Decomposed\n' },
    { path: 'docs/back\\slash', content: 'Out of scope\n' },
    { path: 'large.bin', content: Uint8Array.from({ length: 70_000 }, (_, index) => (index * index) % 251) },
    { path: 'beyond-ustar', kind: 'symlink', content: longPath },
  ];
  const judged = [...entries.filter(({ path }) => !path.includes('\\')), { ...ENTRIES[0], path: 'hard-link.md' }];
  const scope = { exclusions: ['docs/back?slash'] };
  const scratch = mkdtempSync(join(tmpdir(), 'archives-'));
  const project = join(scratch, 'project');
  const git = { GIT_DIR: join(scratch, 'git'), GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_SYSTEM: '/dev/null' };
  const env = { ...process.env, ...git, LC_ALL: 'C.UTF-8' };
  const shell = (command: string) =>
    execFileSync('bash', ['-o', 'pipefail', '-c', command], { cwd: project, env, stdio: 'pipe' });

  beforeAll(() => {
    for (const { path, kind, executable, content } of entries) {
      mkdirSync(dirname(join(project, path)), { recursive: true });
      if (kind === 'symlink') symlinkSync(String(content), join(project, path));
      else writeFileSync(join(project, path), content, { mode: executable ? 0o755 : 0o644 });
    }
    linkSync(join(project, 'README.md'), join(project, 'hard-link.md'));
    shell('git --work-tree=. init && git add . && git -c user.name=test -c user.email=test@example.com commit -m all');
  });
  afterAll(() => rmSync(scratch, { recursive: true }));

  const viaFile = (command: string) => `${command} >&2 && cat ../out.zip && rm ../out.zip`;
  const pythonTar = (format: string) =>
    `python3 -c "import sys, tarfile as t; a = t.open(fileobj=sys.stdout.buffer, mode='w|gz', format=t.${format}); a.add('.'); a.close()"`;

  test.each([
    ...['tar', 'tar.gz', 'zip'].flatMap((format) =>
      ['', '--prefix=project-1.0/'].map((prefix) => [format, `git archive --format=${format} ${prefix} HEAD`]),
    ),
    ['tar', 'tar --format=gnu -cf - .'],
    ['tar', 'tar --format=posix -cf - .'],
    ['tgz', 'tar -C .. -czf - project'],
    ['zip', viaFile('zip -ry ../out.zip .')],
    ['zip', viaFile('zip -ry -0 ../out.zip .')],
    ['zip', viaFile('zip -ry -fz ../out.zip .')],
    ['tar.gz', pythonTar('PAX_FORMAT')],
    ['tar.gz', pythonTar('GNU_FORMAT')],
  ])('%s: %s', async (format, command) => {
    expect(await problemsIn(`project.${format}`, shell(command), judged, scope)).toEqual([]);
  });

  test('ustar, which splits a long name in two', async () => {
    const fitting = judged.filter(({ path }) => path !== 'beyond-ustar');
    const tar = shell('tar --format=ustar --exclude=beyond-ustar -cf - .');
    expect(await problemsIn('project.tar', tar, fitting, scope)).toEqual([]);
  });

  // Unpatched Info-ZIP 3.0 gives up at a link when it writes to a pipe.
  test.each(['zip -ry', 'zip -ry -0'])('%s into a pipe, with data descriptors', async (command) => {
    const files = judged.filter(({ kind }) => kind !== 'symlink');
    const zip = shell(`${command} - . -x beyond-ustar src/main.ts | cat`);
    expect(await problemsIn('project.zip', zip, files, scope)).toEqual([]);
  });

  test.each(['python3 -m zipfile -c ../out.zip *', 'zip -r ../out.zip .'])('%s follows links', async (command) => {
    expect(await problemsIn('project.zip', shell(viaFile(command)), judged, scope)).toEqual([
      'failed subject.kind beyond-ustar',
      'failed subject.kind src/main.ts',
    ]);
  });

  test('Python’s zipfile, streamed with 64-bit sizes', async () => {
    const program = `import sys, zipfile as z\nwith z.ZipFile(sys.stdout.buffer, 'w', z.ZIP_DEFLATED) as a, a.open('a', 'w', force_zip64=True) as f: f.write(b'text')`;
    const zip = shell(`python3 -c "${program}" | cat`);
    expect(await problemsIn('project.zip', zip, [{ path: 'a', content: 'text' }])).toEqual([]);
  });
});

describe('gzip', () => {
  const tar = tarOf(ENTRIES);
  const members = [tar.subarray(0, 700), Buffer.of(), tar.subarray(700)].map((part) => gzipSync(part));
  const damaged = ['failed archive.integrity', 'unchecked subject.content'];

  test.each([
    ['several members', members, []],
    ['zero padding', [gzipSync(tar), Buffer.alloc(10_240)], []],
    ['a last member that is missing', members.slice(0, 2), damaged],
    ['data after the padding', [gzipSync(tar), Buffer.alloc(1000), gzipSync(tar)], damaged],
    ['a second tar after the first', [gzipSync(tar), gzipSync(tar)], damaged],
  ])('with %s', async (_, parts, problems) => {
    expect(await problemsIn('project.tar.gz', Buffer.concat(parts))).toEqual(problems);
  });
});

describe('a member’s name', () => {
  const scope = { exclusions: ['vendor'] };

  test.each([
    ['vendor/x', 'failed archive.integrity'],
    ['vendor/é', 'unchecked input.format'],
  ])('cannot be hidden behind the second name %s', async (unicodeName, problem) => {
    const zip = zipOf([...ENTRIES, { path: 'src/unjudged.ts', unicodeName, content: '' }]);
    expect(await problemsIn('project.zip', zip, ENTRIES, scope)).toEqual([problem, 'unchecked subject.content']);
  });

  test.each([Buffer.from('caf?'), Buffer.from('café', 'latin1')])('may be spelled out by one', async (rawName) => {
    const entry = { path: 'café', content: '' };
    expect(await problemsIn('a.zip', zipOf([{ ...entry, rawName, unicodeName: 'café' }]), [entry])).toEqual([]);
  });

  test('has a backslash for a slash only if Windows wrote it', async () => {
    const [packed, judged] = ['a\\b', 'a/b'].map((path) => [
      { path, content: '' },
      { path: 'c', content: 'c' },
    ]);
    expect(await problemsIn('a.zip', zipOf(packed, { host: 0 }), judged)).toEqual(['unchecked subject.executable']);
    const byGit = zipOf(packed, { host: 0, comment: 'f'.repeat(40) });
    expect(await problemsIn('a.zip', byGit, judged)).toEqual([
      'failed subject.missing a/b',
      'failed subject.extra a\\b',
    ]);
  });
});

test('a file too large to buffer is hashed, and its difference explained, as it streams', async () => {
  const line = `${'x'.repeat(1023)}\n`;
  const { loose } = chainOf({ entries: [{ path: 'log', content: line.repeat(17 * 1024) }] });
  const tar = Buffer.concat([tarMember('log', line.replace('\n', '\r\n').repeat(17 * 1024)), TAR_END]);
  const { checks } = await verify({ inputs: [...loose, memoryFile('a.tgz', gzipSync(tar))] });
  expect(checks.filter((check) => check.status !== 'ok')).toMatchObject([{ path: 'log', cause: 'line-endings' }]);
});

test.each(['BZh11AY&SY', 'BZh91AY&SY', '\xfd7zXZ\0', '(\xb5/\xfd\0'])(
  'other compression, %j, is not called damage',
  async (start) => {
    expect(await problemsIn('a.tar', Buffer.from(start, 'latin1'))).toContain('unchecked input.format');
  },
);
