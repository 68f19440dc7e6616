import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { deriveManifest, summarise, verify } from '../../../src/lib/index.ts';
import { diskInput } from '../../../src/node/index.ts';
import { previewValidation } from '../../../src/node/workflow/preview.ts';
import { writeFiles } from '../../support/repository.ts';
import {
  answer,
  APPROVE,
  judgment,
  makeProject,
  manifestIn,
  REJECT,
  SOLVE,
  TASK,
  unpack,
} from '../../support/workflow.ts';

const ON_MAIN = 'git add -A; git commit -qm setup; git branch -f main';

describe('the subject is the change', () => {
  test.each([
    ['a deleted name with [', 'rm "src/[id].tsx"', ['src/[[]id].tsx', 'src/[id].tsx']],
    ['a name with a newline', `echo x > 'src/a\nb'`, ['src/a\nb']],
    ['a file that became a folder', 'rm src/d/f; mkdir src/d/f; echo x > src/d/f/g', ['src/d/f', 'src/d/f/g']],
    ['a folder that became a link', 'rm -r src/d; ln -s . src/d', ['src/d', 'src/d/f']],
    ['an exempt path', 'echo x > NOTES.md', []],
  ])('%s', async (_, script, roots) => {
    const project = makeProject({ files: { 'src/[id].tsx': '', 'src/d/f': '' }, settings: { exempt: ['*.md'] } });
    project.sh(`${SOLVE}; ${script}`);
    const result = await project.validate({ cwd: join(project.top, 'src') });
    expect((await manifestIn(result)).declared_roots.filter((root) => root !== 'src/count')).toEqual(roots);
    const { outcome } = await verify({ inputs: [diskInput(result.bundle.file)], subject: diskInput(project.top) });
    expect(outcome).toBe('consistent');
  });

  test('a submodule is cited, and .gitmodules stands for it', async () => {
    const project = makeProject({ settings: { checks: [] } });
    project.sh(
      `git init -q ../lib; git -C ../lib commit -q --allow-empty -m 1; git submodule -q add ../lib src/lib; ${ON_MAIN}`,
    );
    const commit = project.sh('cd src/lib; git commit -q --allow-empty -m 2; git rev-parse HEAD').trim();
    project.sh('echo x > src/lib/edit');
    const result = await project.validate();
    expect(result.warnings).toEqual([expect.stringContaining('src/lib has edits')]);
    expect(result.verdict.evidence_refs).toContain(`git-submodule:src/lib@${commit}`);
    expect((await manifestIn(result)).declared_roots).toEqual(['.gitmodules']);
  });

  test('a file in LFS is recorded as its pointer, and LFS keeps no copy', async () => {
    const project = makeProject({ files: { '.gitattributes': '*.bin filter=lfs -text\n' } });
    project.sh(`git lfs install --skip-repo; ${SOLVE}; echo large > src/a.bin`);
    const { entries } = await manifestIn(await project.validate());
    expect(project.sh('find .git -path "*lfs/objects*" -type f')).toBe('');
    const pointer = project.sh('git add -A; git cat-file blob :src/a.bin');
    expect([pointer.slice(0, 7), entries[0].digest]).toEqual([
      'version',
      createHash('sha256').update(pointer).digest('hex'),
    ]);
  });

  test('an intent saved on Windows is read the same, and its own file is no part of the change', async () => {
    const project = makeProject();
    writeFiles(project.top, { 'task.md': `\ufeff${TASK.replaceAll('\n', '\r\n')}`, 'src/count': '2' });
    const { verdict } = await project.validate({ intent: 'task.md' });
    expect([verdict.verdict, project.brief('validate-0').changed_paths]).toEqual(['PASS', ['src/count']]);
    expect(verdict.evidence_refs).toContain('git-intent:task.md');
  });

  test('a bundle is no part of it, and any other file under .evidence is', async () => {
    const project = makeProject();
    project.sh(SOLVE);
    await project.validate();
    expect((await project.validate()).status).toBe('PASS');
    project.sh('tar -czf .evidence/code.tar.gz check.sh');
    expect((await project.validate()).verdict.findings[0].summary).toContain('.evidence/code.tar.gz');
  });
});

test.each([
  ['no change', '', {}, 'change.empty'],
  ['a backslash', `${SOLVE}; echo x > 'src/a\\b'`, {}, 'subject.unsupported'],
  ['no criteria', SOLVE, { intent: Buffer.from('Count.') }, 'intent.invalid'],
  ['an intent in UTF-16', SOLVE, { intent: Buffer.from(TASK, 'utf16le') }, 'intent.invalid'],
  ['a store that cannot be made', SOLVE, { evidenceRoot: '../intent.md/store' }, 'file.unwritable'],
  ['a store in the project', SOLVE, { evidenceRoot: 'out/store' }, 'store.location'],
  ['another file at --out', SOLVE, { out: '../intent.md' }, 'file.conflict'],
  ['no folder for --out', SOLVE, { out: '../none/e.tar.gz' }, 'file.unwritable'],
  ['a link for .evidence', `${SOLVE}; ln -s .. .evidence`, {}, 'file.unwritable'],
  ['no key', SOLVE, { sign: '../none' }, 'file.unreadable'],
])('with %s it is refused, and nothing is launched', async (_, script, request, code) => {
  const project = makeProject();
  project.sh(script);
  await expect(project.validate(request)).rejects.toMatchObject({ code });
  expect([project.launched(), project.has('project/out')]).toEqual(['', false]);
});

test.each([
  ['times out', { run: ['sleep', '30'], timeout: 0.05 }, 'FAIL'],
  ['edits the change', { run: ['sh', '-c', 'echo 3 > src/count'] }, 'NOT_PROVEN'],
  ['adds a file', { run: ['touch', 'new'] }, 'NOT_PROVEN'],
  [
    'edits a file and keeps its time',
    { run: ['sh', '-c', 'cp -p check.sh ../c; tr a b < ../c > check.sh; touch -r ../c check.sh'] },
    'NOT_PROVEN',
  ],
  ['writes a file as it was', { run: ['sh', '-c', `${SOLVE}; git add -A`] }, 'PASS'],
])('a check that %s', async (_, check, status) => {
  const project = makeProject({ settings: { checks: [{ id: 'one', ...check }] } });
  project.sh(SOLVE);
  expect([(await project.validate()).status, project.launched()]).toEqual([
    status,
    status === 'PASS' ? 'validate' : '',
  ]);
});

test('a bundle holds no log and no local path, even one that the validator cites', async () => {
  const cited = String.raw`$(sed -n 's/.*"log": "\(.*\)"/\1/p' "$AO_BRIEF") $PWD/src/count $AO_INTENT file://$HOME/x -I$PWD/src`;
  const validate = `echo '${JSON.stringify(judgment()).replace('src/count:1', `'"${cited}"'","src/count:1`)}'`;
  const project = makeProject({ validate, settings: { checks: [{ id: 'loud', run: ['sh', '-c', 'cat ~/secret'] }] } });
  project.sh(`${SOLVE}; echo hunter2 > ../secret`);
  const result = await project.validate({ env: { ...project.env, HOME: `${project.home}/` } });
  expect(result.verdict.criteria[0].evidence_refs).toEqual([
    'check-log:loud src/count intent.md ~/x -Isrc',
    'src/count:1',
  ]);
  expect(JSON.stringify(await unpack(result))).not.toMatch(new RegExp(`hunter2|${project.home}`));
  expect(readFileSync(project.brief('validate-0').checks[0].log, 'utf8')).toBe('hunter2\n');
});

describe('the validator’s own files are the target’s', () => {
  test.each([
    [['sh', 'src/judge.sh'], ''],
    [['sh', '-c', 'A=1 sh -e "src/judge.sh" 2>&1'], ''],
    [['sh', '-ec', 'exec ./src/judge.sh'], `chmod +x src/judge.sh; ${ON_MAIN}`],
    [['sh', '-c', 'true && cd src; sh judge.sh | cat'], ''],
    [['sh', '-c', 'eval "$(cat "$PWD/src/judge.sh")"'], ''],
    [['sh', '-c', 'sh <src/judge.sh'], ''],
    [['./src/judge.sh'], `chmod +x src/judge.sh; ${ON_MAIN}`],
    [['sh', 'tools/judge.sh'], `ln -s src tools; ${ON_MAIN}`],
  ])('%j', async (validate, setUp) => {
    const project = makeProject({
      files: { 'src/judge.sh': `#!/bin/sh\n${REJECT}` },
      settings: { agents: { validate } },
    });
    project.sh(`${setUp}\n${SOLVE}`);
    writeFiles(project.top, { 'src/judge.sh': `#!/bin/sh\n${APPROVE}` });
    expect((await project.validate()).status).toBe('FAIL');
  });

  test('a judge that only the change has is refused', async () => {
    const project = makeProject({ settings: { agents: { validate: ['sh', 'src/judge.sh'] } } });
    writeFiles(project.top, { 'src/judge.sh': APPROVE, 'src/count': '2' });
    await expect(project.validate()).rejects.toThrow('only this change supplies');
  });
});

test('a FAIL withdraws each bundle of the PASS before it', async () => {
  const project = makeProject();
  project.sh(SOLVE);
  const passes = [await project.validate(), await project.validate({ out: '../e.tar.gz' })];
  project.script({ validate: REJECT });
  await project.validate({ again: true });
  expect(passes.map(({ bundle }) => existsSync(bundle.file))).toEqual([false, false]);
  expect((await project.run({ repairRounds: 0 })).status).toBe('FAIL');
});

test('a FAIL in the change’s bundles is cited, although another store holds it', async () => {
  const project = makeProject({ validate: REJECT });
  project.sh(SOLVE);
  const { artifact_digest } = (await project.validate()).verdict;
  project.script({ validate: APPROVE });
  await project.validate({ again: true });
  const elsewhere = await project.validate({ evidenceRoot: '../other' });
  expect(Object.keys(await unpack(elsewhere))).toContain(`verdicts/sha256/${artifact_digest}.json`);
});

test('a PASS is signed once, and no program learns of the key', async () => {
  const project = makeProject({ implement: `${SOLVE}; env > "$HOME/env"` });
  project.sh('ssh-keygen -q -t ecdsa -N "" -f ../key');
  const request = { sign: '../key', env: { ...project.env, SSH_AUTH_SOCK: 'none', KEY: join(project.home, 'key') } };
  await project.run(request);
  const paths = Object.keys(await unpack(await project.run(request)));
  expect(paths.filter((path) => path.endsWith('.sig'))).toHaveLength(1);
  expect(project.read('env')).not.toMatch(/SSH_AUTH_SOCK|\/key/);
});

test('a damaged signature in a bundle is named, and does not spoil the next one', async () => {
  const project = makeProject();
  project.sh(`${SOLVE}; ssh-keygen -q -t ed25519 -N "" -f ../key`);
  const { bundle } = await project.validate({ sign: '../key' });
  project.sh(`mkdir ../x; cd ../x; tar xf "${bundle.file}"; echo other | ssh-keygen -q -Y sign -n agentops-verdict -f ../key > $(find . -name '*.sig')
    tar czf "${bundle.file}" *`);
  const { status, warnings, verification } = await project.validate();
  expect([status, verification.outcome]).toEqual(['PASS', 'consistent']);
  expect(warnings).toContainEqual(expect.stringContaining('is not valid, so it was not kept'));
});

test('a PASS says that only the listed files were compared, unless the changed paths are known', async () => {
  const project = makeProject();
  project.sh(SOLVE);
  const { bundle, verification } = await project.validate();
  const later = await verify({ inputs: [diskInput(bundle.file)], subject: diskInput(project.top) });
  const saysSo = (each) => summarise(each).lead.includes('Only the files that it lists were compared.');
  expect([verification, later].map(saysSo)).toEqual([false, true]);
});

test('a hook’s variables reach no launched program', async () => {
  const project = makeProject({ validate: `env > "$HOME/env"; ${APPROVE}` });
  project.sh(SOLVE);
  const { bundle } = await project.validate({ env: { ...project.env, GIT_DIR: '.git', GIT_INDEX_FILE: '.git/index' } });
  expect([bundle.addFlags, /GIT_(DIR|INDEX)/.test(project.read('env'))]).toEqual([[], false]);
});

test('an ignored bundle is added by force', async () => {
  const project = makeProject({ files: { '.gitignore': 'out\n*.gz\n' } });
  project.sh(SOLVE);
  expect((await project.validate()).bundle.addFlags).toEqual(['-f']);
});

test('without Git it needs a base manifest that covers the folder', async () => {
  const project = makeProject({ git: false, settings: { exclude: ['out'] }, validate: answer(judgment()) });
  const baseOf = async (root) => (await deriveManifest({ root: diskInput(project.top), include: [root] })).manifest;
  const [whole, part] = [await baseOf('.'), await baseOf('src')];
  project.sh(SOLVE);
  await expect(project.validate()).rejects.toMatchObject({ code: 'manifest.base' });
  await expect(project.validate({ baseManifest: part })).rejects.toThrow('does not cover');
  expect((await manifestIn(await project.validate({ baseManifest: whole }))).declared_roots).toEqual(['src/count']);
});

test('a change that only deletes files can pass', async () => {
  const project = makeProject({ files: { 'src/[old].txt': 'old' }, settings: { checks: [] } });
  project.sh('rm src/*');
  expect(await project.validate()).toMatchObject({ status: 'PASS', verification: { outcome: 'consistent' } });
});

test('a PASS that cites a receipt by a digest that is cut short is not proven', async () => {
  const project = makeProject({ validate: APPROVE.replace('src/count:1', 'check-receipt:r.json#sha256=12ab') });
  project.sh(SOLVE);
  expect((await project.validate()).status).toBe('NOT_PROVEN');
});

test('a bundle at --out is no part of the next change, and is one to commit only under .evidence', async () => {
  const project = makeProject();
  project.sh(SOLVE);
  expect((await project.validate({ out: '.evidence/named.tar.gz' })).bundle.addFlags).toEqual([]);
  await project.validate({ out: 'e.tar.gz' });
  const { status, bundle, warnings } = await project.validate({ out: 'e.tar.gz' });
  expect([status, bundle.addFlags, warnings]).toEqual(['PASS', undefined, [expect.stringContaining('--evidence')]]);
});

test.each([
  ['* text eol=lf', 1],
  ['* text=auto eol=lf', 0],
])('with %j in .gitattributes there are %i warnings that Git would convert the bundle', async (line, warnings) => {
  const project = makeProject({ files: { '.gitattributes': `${line}\n` } });
  project.sh(SOLVE);
  expect((await project.validate()).warnings).toHaveLength(warnings);
});

test('the diff has exempt files last and a text file with a NUL as text, and leaves out what is binary or huge', async () => {
  const project = makeProject({
    files: { '.gitattributes': '* -diff\n' },
    settings: { exempt: ['*.lock'] },
    validate: `cp "$(sed -n 's/.*"diff": "\\(.*\\)".*/\\1/p' "$AO_BRIEF")" ~/diff; ${APPROVE}`,
  });
  const noise = createHash('shake256', { outputLength: 4000 }).digest();
  const files = {
    'a.lock': 'LOCKED\n',
    'src/nul.js': 'a = "\0"; HIDDEN\n',
    'src/image': noise,
    'src/huge': 'HUGE\n'.repeat(2e6),
  };
  writeFiles(project.top, { ...files, 'src/count': '2\n' });
  await project.validate();
  expect(project.read('diff')).toMatch(
    /^Over 8 MiB.*src\/huge\n[^]*\+2\n[^]*Binary files.*src\/image[^]*HIDDEN[^]*LOCKED/,
  );
  expect(project.read('diff')).not.toContain('HUGE');
});

test.each([
  ['src/count:1', 'PASS'],
  ['src/count:2', 'NOT_PROVEN'],
  ['src/gone:3', 'PASS'],
  ['check.sh:1', 'PASS'],
  ['.env:1', 'NOT_PROVEN'],
])('the reference %s is looked up in the head and the base: %s', async (reference, status) => {
  const project = makeProject({
    files: { 'src/gone': '1\n2\n3' },
    validate: APPROVE.replaceAll('src/count:1', reference),
  });
  project.sh(`${SOLVE}; rm src/gone; echo A=1 > .env`);
  expect((await project.validate()).status).toBe(status);
});

test('a validator that edits the change and puts it back gives no answer', async () => {
  const project = makeProject({ validate: `git stash -q; git stash pop -q; ${APPROVE}` });
  project.sh(SOLVE);
  expect((await project.validate()).verdict.findings).toMatchObject([
    { summary: expect.stringContaining('wrote "src/count"') },
  ]);
});

test('a dry run says what would be judged, and launches and stores nothing', async () => {
  const checks = [
    { id: 'all', run: ['false'] },
    { id: 'typo', run: ['true'], paths: ['scr'] },
  ];
  const project = makeProject({ settings: { checks } });
  project.sh(`${SOLVE}; touch stray`);
  expect(await previewValidation(project.request)).toMatchObject({
    criteria: [{ id: 'AC-1', text: 'It holds 2.' }, { id: 'AC-2' }],
    changes: [
      { path: 'src/count', outside_write_scope: false },
      { path: 'stray', outside_write_scope: true },
    ],
    checks: [{ selected: true }, { selected: false, reason: expect.stringContaining('no file of the project') }],
  });
  expect([project.launched(), project.has('.local'), project.has('ao-evidence-checkouts')]).toEqual(['', false, false]);
});
