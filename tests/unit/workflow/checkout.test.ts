// The clean checkout: what it holds, and that nothing done there reaches the user's own files.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readSettings } from '../../../src/lib/contracts/settings.ts';
import { ignoredFilesNamedIn } from '../../../src/node/checks/ignored-files.ts';
import { findRepository } from '../../../src/node/git/repository.ts';
import { projectFiles } from '../../../src/node/project/project-files.ts';
import { proposeSetup } from '../../../src/node/project/propose-setup.ts';
import { makeProject, SOLVE } from '../../support/workflow.ts';

const ON_MAIN = 'git add -A; git commit -qm setup; git branch -f main';
const LIBRARY = `git init -q ../lib; (cd ../lib; echo one > file; git add -A; git commit -qm 1); git submodule -q add ../lib src/lib`;
const CHECKOUT = '"$HOME"/ao-evidence-checkouts/*';
const STATE = String.raw`find . -path ./.evidence -prune -o -type f -printf '%p %s %T@\n' | sort`;

/** A project whose one check is this script. */
const checking = (script, { settings = {}, ...more } = {}) =>
  makeProject({ ...more, settings: { checks: [{ id: 'one', run: ['sh', '-ec', script] }], ...settings } });

async function outcome(project, request = {}) {
  const { status, verdict } = await project.validate({ again: true, ...request });
  return [status, ...verdict.findings.map(({ summary }) => summary)].join(' ');
}

describe('it holds the head’s files as a working tree would', () => {
  test.each([
    ['no ignored file', '', 'echo A=1 > .env', 'test ! -e .env'],
    ['modes and links', '', 'chmod +x src/count; ln -s count src/link', 'test -x src/count -a -L src/link'],
    ['line endings', 'git config core.autocrlf true', '', String.raw`grep -q "$(printf '\r')" src/count`],
    [
      'a filter’s output',
      `git config filter.up.clean 'tr A-Z a-z'; git config filter.up.smudge 'tr a-z A-Z'; echo '*.up filter=up' > .gitattributes; ${ON_MAIN}`,
      'echo LOUD > src/a.up',
      'grep -q LOUD src/a.up; test -z "$(git status --porcelain)"',
    ],
    [
      'LFS files, old and new',
      `git lfs install --skip-repo; echo '*.bin filter=lfs -text' > .gitattributes; echo old > src/a.bin; ${ON_MAIN}`,
      'echo new > src/b.bin',
      'test "$(cat src/a.bin src/b.bin | xargs)" = "old new"',
    ],
    [
      'a submodule',
      `${LIBRARY}; ${ON_MAIN}`,
      'echo two > src/lib/file; git -C src/lib commit -qam 2',
      'grep -q two src/lib/file',
    ],
    [
      'a submodule without its uncommitted edits',
      `${LIBRARY}; ${ON_MAIN}`,
      'echo two > src/lib/file',
      'grep -q one src/lib/file',
    ],
    [
      'what a sparse checkout leaves out',
      `mkdir docs; echo x > docs/a; ${ON_MAIN}; git sparse-checkout set src`,
      '',
      'test -f docs/a',
    ],
    [
      'a repository with the history, tags, target and ignore rules',
      'git tag -a v1 -m v1; echo local > .git/info/exclude',
      '',
      'git fsck --strict; git describe | grep -q ^v1-1; test "$(git diff --name-only main)" = src/count; touch local; test -z "$(git status --porcelain)"',
    ],
    ['no remote to push to', 'git remote add origin .', '', 'test -z "$(git remote)"'],
  ])('%s', async (_, setUp, change, script) => {
    const project = checking(script);
    project.sh(`${setUp}\n${SOLVE}\n${change}`);
    const before = project.sh(STATE);
    expect(await outcome(project)).toBe('PASS');
    expect(project.sh(STATE)).toBe(before);
  });

  test('in a repository that names its objects by SHA-256', async () => {
    const project = checking('git log -1 --format=%P | grep -qE "^.{64}$"', { git: false });
    project.sh(
      `git init -q -b main --object-format=sha256; git add -A; git commit -qm base; git switch -qc work; ${SOLVE}`,
    );
    expect(await outcome(project)).toBe('PASS');
  });

  test('for a new worktree, whose submodule is only among the repository’s modules', async () => {
    const project = checking('grep -q one src/lib/file');
    project.sh(`${LIBRARY}; ${ON_MAIN}; git worktree add -q ../linked; cd ../linked; ${SOLVE}`);
    expect(await outcome(project, { cwd: join(project.home, 'linked') })).toBe('PASS');
  });

  test('after the attributes change', async () => {
    const project = checking(String.raw`grep -c "$(printf '\r')" check.sh >> ~/seen || true`);
    project.sh(SOLVE);
    await project.validate();
    project.sh(`git stash -q; echo '*.sh eol=crlf' > .gitattributes; ${ON_MAIN}; git stash pop -q`);
    await project.validate();
    expect(project.read('seen')).toBe('0\n0\n1\n1\n');
  });
});

test('a check can stash, commit and delete, and the project is as it was', async () => {
  const project = checking(
    'echo 3 > src/count; git stash -q; git commit -q --allow-empty -m x; git tag mine; git branch -D main',
  );
  project.sh(SOLVE);
  const before = project.sh('git for-each-ref; git stash list; git status --short; cat src/count');
  expect([await outcome(project), await outcome(project)]).toEqual(['PASS', 'PASS']);
  expect(project.sh('rm -r .evidence; git for-each-ref; git stash list; git status --short; cat src/count')).toBe(
    before,
  );
});

test('ignored files are removed before each setup, but for installed packages, and equal files are not written again', async () => {
  const list = 'ls -d out/* node_modules/* src/target/* 2>/dev/null | xargs >> ~/seen; ls -i check.sh >> ~/inodes';
  const make = 'mkdir -p out node_modules src/target; touch out/a node_modules/b src/target/c';
  const project = checking(make, {
    files: { '.gitignore': 'out/\nnode_modules/\n' },
    settings: { setup: [['sh', '-c', list]] },
  });
  project.sh(SOLVE);
  expect(await outcome(project)).toMatch(/^NOT_PROVEN .*wrote "src\/target\/c"/);
  await project.validate();
  expect([project.read('seen'), new Set(project.read('inodes').trim().split('\n')).size]).toEqual([
    '\nnode_modules/b\n',
    1,
  ]);
});

test.each([
  ['deleted', `rm -r ${CHECKOUT}`],
  ['left without its files', `rm -r ${CHECKOUT}/files`],
  ['left without its index', `rm -r ${CHECKOUT}/index; cd ${CHECKOUT}/files/project; echo junk > check.sh`],
  ['left locked, with a damaged index', `cd ${CHECKOUT}/index; touch index.lock; echo junk > index`],
  [
    'edited, with the time set back',
    `cd ${CHECKOUT}/files/project; cp -p src/count ~/c; echo 7 > src/count; touch -r ~/c src/count`,
  ],
])('a checkout that was %s is made again', async (_, script) => {
  const project = makeProject();
  project.sh(SOLVE);
  await project.validate();
  project.sh(script);
  expect(await outcome(project)).toBe('PASS');
});

test('a checkout whose working tree is gone is removed', async () => {
  const project = makeProject();
  project.sh(`${SOLVE}; git worktree add -q ../linked; cd ../linked; ${SOLVE}`);
  const checkouts = () => readdirSync(join(project.home, 'ao-evidence-checkouts')).length;
  await project.validate({ cwd: join(project.home, 'linked') });
  await project.validate({ again: true });
  expect(checkouts()).toBe(2);
  project.sh('git worktree remove --force ../linked');
  await project.validate({ again: true });
  expect(checkouts()).toBe(1);
});

test('paths into the project lead into the checkout, and an environment outside it is not active', async () => {
  const project = checking('test "$TOOLS" = "$PWD/bin:/usr/bin" -a -z "$VIRTUAL_ENV" -a -z "$AO_PROJECT"');
  project.sh(SOLVE);
  const env = { ...project.env, TOOLS: `${project.top}/bin:/usr/bin`, VIRTUAL_ENV: '/opt/venv' };
  expect(await outcome(project, { env })).toBe('PASS');
});

describe('setup', () => {
  test.each([
    ['fails', 'exit 3', /^FAIL `setup` exited 3/],
    ['edits a file', 'echo 2 >> src/count', /^NOT_PROVEN `setup` altered the change: it wrote "src\/count"/],
    ['adds a file', 'touch generated', /^PASS$/],
  ])('that %s', async (_, script, expected) => {
    const project = makeProject({ settings: { setup: [['sh', '-c', script]] } });
    project.sh(SOLVE);
    expect(await outcome(project)).toMatch(expected);
  });

  test('is asked for where packages are installed, and adding it is no breach', async () => {
    const project = makeProject({ files: { '.gitignore': 'out/\n' } });
    project.sh(`${SOLVE}; mkdir .venv; echo '*' > .venv/.gitignore`);
    await expect(project.validate()).rejects.toMatchObject({ hint: expect.stringContaining('"setup": [') });
    project.sh(`sed -i 's/^{/{"setup":[],/' ao-evidence.json`);
    expect(await outcome(project)).toBe('PASS');
    project.sh(`sed -i 's/^{/{"exempt":["*"],/' ao-evidence.json`);
    expect(await outcome(project)).toMatch(/^FAIL .*ao-evidence.json/);
  });

  test.each([
    [{ checks: [{ id: 'one', run: ['no-such-program'] }] }],
    [{ checks: [{ id: 'one', run: ['./no-such-program'] }] }],
    [{ checks: [{ id: 'one', run: ['no-such-program'] }], setup: [['true']] }],
    [{ setup: [['no-such-program']] }],
  ])('a program that is not found is no verdict: %j', async (settings) => {
    const project = makeProject({ settings });
    project.sh(SOLVE);
    await expect(project.validate()).rejects.toMatchObject({ code: 'program.not-found' });
    expect(project.launched()).toBe('');
  });

  test('but one that the change has deleted is a FAIL', async () => {
    const project = makeProject({
      files: { 'src/run': '' },
      settings: { checks: [{ id: 'one', cwd: 'src', run: ['./run'] }] },
    });
    project.sh('rm src/run');
    expect(await outcome(project)).toMatch(/^FAIL The check "one" exited 127/);
  });
});

test.each([
  ['an edit', SOLVE, 'git stash -q; git stash pop -q'],
  ['a deletion', 'rm src/old', 'git stash -q; git stash pop -q'],
])('in place, a check that takes %s away and puts it back proves nothing', async (_, change, script) => {
  const project = checking(script, { files: { 'src/old': '' }, settings: { setup: false } });
  project.sh(change);
  expect(await outcome(project)).toMatch(/^NOT_PROVEN The check "one" altered the change: it wrote "src\//);
  expect(existsSync(join(project.home, 'ao-evidence-checkouts'))).toBe(false);
});

describe('an install that runs once', () => {
  const installing = (script, { check = 'true', after = [], files = {} } = {}) => {
    const install = { run: ['sh', '-ec', `echo >> ~/installs; ${script}`], once: true };
    const project = checking(check, {
      files: { '.gitignore': 'out/\nnode_modules/\nvendor/\n', ...files },
      settings: { setup: [install, ...after] },
    });
    project.sh(SOLVE);
    return { ...project, installs: () => project.read('installs').length };
  };
  const FRESH = 'mkdir node_modules; touch node_modules/a';
  const MANIFEST = JSON.stringify({
    scripts: { postinstall: 'npm run fix', fix: 'node ./fix' },
    dependencies: { a: 'file:local' },
  });

  test.each([
    ['code', 'echo > src/other', 1],
    ['a lock file', 'echo > src/yarn.lock', 2],
    ['a patch', 'mkdir src/patches; echo > src/patches/a.patch', 2],
    ['a file that an install script names', 'echo > src/fix.js', 2],
    ['a local package', 'mkdir src/local; echo > src/local/a.js', 2],
    ['a file that the command names', 'echo > src/list', 2],
    ['the checkout, which loses its packages', `rm -r ${CHECKOUT}/files/project/node_modules`, 2],
  ])('after a change to %s', async (_, change, installs) => {
    const project = installing(`${FRESH}; : src/list`, { files: { 'src/package.json': MANIFEST } });
    await project.validate();
    project.sh(change);
    expect([await outcome(project), project.installs()]).toEqual(['PASS', installs]);
  });

  test('serves the head, the base and their mixtures', async () => {
    const project = makeProject({
      files: { '.gitignore': 'node_modules/\n', 'src/test/a': '' },
      settings: {
        setup: [{ run: ['sh', '-ec', `echo >> ~/installs; ${FRESH}`], once: true }],
        checks: [{ id: 'test', run: ['sh', '-c', 'echo >> ~/runs; test -f node_modules/a'] }],
      },
    });
    project.sh(`${SOLVE}; echo > src/test/b`);
    expect([await outcome(project), project.read('installs').length]).toEqual(['PASS', 1]);
    expect(project.read('runs').length).toBeGreaterThan(2);
  });

  test.each([
    ['a file that is not ignored', 'made/a', 'touch made/b; rm made/b', 1],
    ['a package manager’s own folder', 'vendor/a', '', 1],
    ['what may be a build', 'out/a', '', 3],
    ['a file that a check edits', 'made/a', 'test ! -s made/a; echo x > made/a', 3],
  ])('does not lose %s', async (_, path, more, installs) => {
    const project = installing(`mkdir $(dirname ${path}); touch ${path}`, { check: `test -f ${path}; ${more}` });
    expect([await outcome(project), await outcome(project), project.installs()]).toEqual(['PASS', 'PASS', installs]);
  });

  test.each(['exit 1', 'kill -9 $$'])('starts afresh after %s', async (ending) => {
    const project = installing(`${FRESH}; test -f ~/mended || ${ending}`);
    expect(await outcome(project)).toMatch(/^FAIL/);
    project.sh('touch ~/mended');
    expect([await outcome(project), project.installs()]).toEqual(['PASS', 2]);
  });

  test('is not repeated for a build that fails', async () => {
    const project = installing(FRESH, { after: [['test', '-f', 'src/new']] });
    expect(await outcome(project)).toMatch(/^FAIL/);
    project.sh('touch src/new');
    expect([await outcome(project), project.installs()]).toEqual(['PASS', 1]);
  });

  test.each([
    [[{ run: ['a'], once: 'yes' }], 'setup[0].once must be true or false'],
    [[{ once: true }], 'setup[0].run is missing'],
    [[{ run: ['a'], onse: true }], 'There is no setting "onse". The keys here are run and once'],
    [['npm ci'], 'setup[0] must be a command such as'],
    [true, 'setup must be a list of commands'],
  ])('%j is refused', (setup, message) => {
    expect(() => readSettings(Buffer.from(JSON.stringify({ setup })))).toThrow(message);
  });

  test.each([
    [{}, true],
    [{ prepare: 'husky || true', postinstall: 'patch-package' }, true],
    [{ prepare: 'husky && tsc' }, false],
  ])('is proposed for the scripts %j: %j', async (scripts, isOnce) => {
    const { top, env } = makeProject({
      files: { 'package.json': JSON.stringify({ scripts }), 'package-lock.json': '' },
    });
    const run = ['npm', 'ci', '--no-audit'];
    const files = await projectFiles({ top, repository: await findRepository(top, env) });
    expect(proposeSetup(files, ['.'])).toEqual([isOnce ? { run, once: true } : run]);
  });
});

test('the checkout is private and in no hidden folder, and the one in the cache is removed', async () => {
  const project = checking('pwd > ~/where');
  project.sh(`${SOLVE}; mkdir -m 777 ~/ao-evidence-checkouts`);
  await project.validate({ env: { ...project.env, XDG_CACHE_HOME: join(project.home, '.cache') } });
  expect(project.read('where')).toContain('/.cache/');
  await project.validate({ again: true });
  expect(project.read('where').slice(project.home.length)).not.toContain('/.');
  expect(project.sh('ls ~/.cache/ao-evidence/checkouts; stat -c %a ~/ao-evidence-checkouts').trim()).toBe('700');
});

describe('nothing leads to another copy', () => {
  const LINKED = `git worktree add -q ../linked; cd ../linked; ${SOLVE}`;

  test('not a variable', async () => {
    const project = checking(
      'test "$A $B $C" = "$PWD/bin --require=$PWD/a.js $PWD/x"; test "$CARGO_TARGET_DIR" = "${PWD%/files/*}/target"',
    );
    const { top, home } = project;
    project.sh(`ln -s "$PWD" ~/alias; ${LINKED}`);
    const paths = { A: `${top}/bin`, B: `--require=${top}/a.js`, C: `${home}/alias/x`, CARGO_TARGET_DIR: `${home}/t` };
    expect(await outcome(project, { cwd: join(home, 'linked'), env: { ...project.env, ...paths } })).toBe('PASS');
  });

  test('not a link, and the change may add none', async () => {
    const project = checking('mkdir out; echo x > old/file');
    project.sh(`mkdir out; ln -s "$PWD/out" old; ${ON_MAIN}; ${SOLVE}`);
    expect([await outcome(project), await outcome(project), project.sh('ls out')]).toEqual(['PASS', 'PASS', '']);
    project.sh('ln -s "$PWD/out" src/new');
    await expect(project.validate()).rejects.toThrow('The link "src/new" leads out');
  });

  test.each([
    ['a path', 'echo "$PWD/src" > $site/a.pth'],
    [
      'a finder',
      `echo 'import __editable___a' > $site/a.pth
printf '%s\\n' 'import sys, importlib.util as u' "MAPPING = {'shop': '$PWD/src/shop.py'}" 'class F:' '  def find_spec(name, *_): return u.spec_from_file_location(name, MAPPING[name]) if name in MAPPING else None' 'sys.meta_path.append(F)' > $site/__editable___a.py`,
    ],
  ])('not an editable install by %s', async (_, install) => {
    const project = checking(`~/env/bin/python -Bc 'import shop; assert shop.PRICE == 2'`, {
      files: { 'src/shop.py': 'PRICE = 1' },
    });
    project.sh(`python3 -m venv --without-pip ~/env; site=$(echo ~/env/lib/*/site-packages); ${install}`);
    project.sh(`${LINKED}; echo 'PRICE = 2' > src/shop.py`);
    expect(await outcome(project, { cwd: join(project.home, 'linked') })).toBe('PASS');
  });
});

test.each([
  ['with a commit', `${SOLVE}; git -C src/sub add -A; git -C src/sub commit -qm 1`],
  ['with no commit', SOLVE],
  ['as the whole change', 'git -C src/sub add -A; git -C src/sub commit -qm 1'],
])('a nested repository %s is a FAIL that can be mended', async (_, more) => {
  const project = checking('true');
  project.sh(`git init -q src/sub; touch src/sub/a; ${more}`);
  expect(await outcome(project)).toMatch(/^FAIL No clone would have the files in "src\/sub"/);
  project.sh('rm -rf src/sub/.git');
  expect(await outcome(project)).toBe('PASS');
});

test('in a partial clone a check can read old files, and cannot push', async () => {
  const project = checking(
    'git show main~:check.sh; for r in $(git remote); do if git push $r HEAD:refs/heads/x; then exit 1; fi; done',
  );
  project.sh(`echo >> check.sh; ${ON_MAIN}; git config uploadpack.allowFilter true`);
  project.sh(`git clone -q -b main --filter=blob:none "file://$PWD" ../clone; cd ../clone; git switch -qc b; ${SOLVE}`);
  expect(await outcome(project, { cwd: join(project.home, 'clone'), base: 'main' })).toBe('PASS');
});

test.each([
  ['expected 1 to be 2, out of range', undefined],
  ["ENOENT: open 'CHECKOUT/out/data.json'", ['out/']],
  ['out/other.json is missing', undefined],
  ['cannot read .env', ['.env']],
  ['KeyError: API_TOKEN', ['.env']],
])('the log %j points to the ignored files %j', async (text, expected) => {
  const { sh, home, top, env } = makeProject();
  sh('mkdir out; touch out/data.json; echo API_TOKEN=1 > .env');
  const [log, checkout] = [join(home, 'log'), join(home, 'empty')];
  writeFileSync(log, text.replace('CHECKOUT', checkout));
  expect(await ignoredFilesNamedIn(log, await findRepository(top, env), checkout)).toEqual(expected);
});
