import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { commitHead, indexHead } from '../../../src/node/git/differences.ts';
import { patchOf } from '../../../src/node/git/patch.ts';
import { findRepository } from '../../../src/node/git/repository.ts';
import { mergeBase, nextParents, resolveCommit, resolveTarget } from '../../../src/node/git/revisions.ts';
import { GitTree } from '../../../src/node/git/tree.ts';
import { scratchObjects } from '../../../src/node/git/scratch.ts';
import { workingTree } from '../../../src/node/git/working-tree.ts';
import { makeRepository } from '../../support/repository.ts';

const FILES = { '.gitignore': 'out/\n', 'a.txt': 'one\n', 'src/b.txt': 'two\n', 'src/deep/c.txt': 'three\n' };
const STATE = String.raw`find .git -type f -printf '%p %s %T@\n' | grep -v sharedindex | sort`;
const SUBMODULE = `git init -q ../lib; git -C ../lib commit -q --allow-empty -m 1; git submodule -q add ../lib lib`;
const ON_MAIN = 'git add -A; git commit -qm setup; git branch -f main';

async function open({ top, env }, { cwd = top, variables = {} } = {}) {
  const repository = await findRepository(cwd, { ...env, ...variables });
  onTestFinished(() => repository.objects.close());
  return repository;
}

async function capture(project, options?) {
  const repository = await open(project, options);
  const target = await resolveTarget(repository);
  const base = await mergeBase(repository, target, await nextParents(repository));
  const scratch = scratchObjects(repository, join(project.home, 'scratch'));
  const { objects } = scratch;
  const files = { ...workingTree(scratch), scratch, objects, close: () => objects.close() };
  onTestFinished(() => files.close());
  return { repository, base, files, ...(await files.capture(base)) };
}

const pathsOf = ({ differences }) => differences.map(({ path }) => path);

describe('the working tree is what Git would commit, and the repository is left as found', () => {
  test.each([
    [
      'edits, modes and links',
      '',
      'echo x >> a.txt; chmod +x src/b.txt; ln -s a.txt link; mkdir out; echo x > out/y',
      3,
    ],
    ['content that the repository already has', 'git repack -qad', 'cp a.txt copy.txt; mv src/b.txt src/moved.txt', 3],
    [
      'odd names',
      '',
      String.raw`for n in '[id].tsx' ' a "b"' "$(printf 'x\ny')" "$(printf 'caf\351')" :x; do echo 1 > "$n"; done`,
      5,
    ],
    [
      'a file that became a folder, and back',
      '',
      'rm -r a.txt src/deep; mkdir a.txt; echo x > a.txt/y; echo x > src/deep',
      4,
    ],
    ['a folder that became a link', '', 'mv src/deep ../deep; ln -s ../../deep src/deep', 2],
    [
      'what is staged and then edited',
      '',
      'echo x > n; echo y > a.txt; : > e; git add n a.txt; git add -N e; echo one > a.txt',
      2,
    ],
    ['a file that is no longer tracked', '', 'git rm -q --cached a.txt src/b.txt; echo a.txt >> .git/info/exclude', 1],
    [
      'line endings',
      `printf 'old\\r\\n' > crlf.txt; ${ON_MAIN}; git config core.autocrlf true`,
      `printf 'new\\r\\n' | tee -a crlf.txt > a.txt`,
      2,
    ],
    [
      'modes that Git is told to ignore',
      'git config core.fileMode false',
      'chmod +x a.txt src/b.txt; echo x >> a.txt',
      1,
    ],
    ['a sparse checkout', 'git sparse-checkout set docs', 'echo x >> a.txt', 1],
    ['a sparse index', 'git sparse-checkout set --sparse-index docs', 'echo x >> a.txt', 1],
    ['a split index', 'git update-index --split-index; git config core.splitIndex true', 'echo x >> a.txt', 1],
    ['a submodule that moved', `${SUBMODULE}; ${ON_MAIN}`, 'git -C lib commit -q --allow-empty -m 2', 1],
    ['a submodule that is not checked out', `${SUBMODULE}; ${ON_MAIN}; git submodule -q deinit lib`, 'echo x > n', 1],
    [
      'a conflict',
      `echo main > a.txt; ${ON_MAIN}; git reset -q --hard HEAD~; echo work > a.txt; git commit -qam w`,
      'git merge -q main || echo both > a.txt',
      1,
    ],
  ])('%s', async (_, setUp, change, count) => {
    const project = makeRepository(FILES);
    project.sh(`${setUp}\n${change}`);
    const before = project.sh(STATE);
    const { repository, base, files, differences, tree } = await capture(project);
    const patch = patchOf(files.scratch, base, differences, () => false);
    await patch.write(join(project.home, 'diff'));
    const written = await files.scratch.writeTree(base, differences);
    expect(await files.differences(base)).toEqual(differences);
    const contents = await Promise.all(differences.map(({ path }) => tree.readFile(path)));
    expect(project.sh(STATE)).toBe(before);
    expect(differences).toHaveLength(count);
    expect(readFileSync(join(project.home, 'diff'), 'utf8')).toContain('diff --git');

    project.sh('git add -A');
    expect(written).toBe(project.sh('git write-tree').trim());
    const lines = [...(await patch.lineCounts())].map(([path, { added, removed }]) => `${added}\t${removed}\t${path}`);
    const numstat = project.sh(`git diff --cached --numstat --no-renames -z ${base}`).split('\0').slice(0, -1);
    expect(lines.map((line) => line.toWellFormed()).sort()).toEqual(numstat.sort());
    expect((await indexHead(repository, base)).differences).toEqual(differences);
    const committed = await commitHead(repository, base, project.sh('git commit -qm x; git rev-parse HEAD').trim());
    expect(committed.differences).toEqual(differences);
    expect(await Promise.all(differences.map(({ path }) => committed.tree.readFile(path)))).toEqual(contents);
  });

  test('a filter’s output is the content', async () => {
    const project = makeRepository({ ...FILES, '.gitattributes': '*.up filter=up\n' });
    project.sh(`git config filter.up.clean 'tr a-z A-Z'; echo quiet > x.up`);
    expect(Buffer.from(await (await capture(project)).tree.readFile('x.up')).toString()).toBe('QUIET\n');
  });
});

test.each([
  ['assume-unchanged', 'git update-index --assume-unchanged a.txt; echo two > a.txt', 'a.txt'],
  ['assume-unchanged, deleted', 'git update-index --assume-unchanged a.txt; rm a.txt', 'a.txt'],
  ['skip-worktree', 'git update-index --skip-worktree a.txt; echo two > a.txt', 'a.txt'],
  [
    'a kept time',
    'git config core.trustctime false; touch -d 2020-01-01 a.txt; git add a.txt; echo two > a.txt; touch -d 2020-01-01 a.txt',
    'a.txt',
  ],
  [
    'ignore = all',
    `${SUBMODULE}; git config -f .gitmodules submodule.lib.ignore all; ${ON_MAIN}; git -C lib commit -q --allow-empty -m 2`,
    'lib',
  ],
  [
    'a replaced commit',
    'echo two > a.txt; git commit -qam x; git config core.useReplaceRefs true; git replace main $(git commit-tree -m y HEAD^{tree})',
    'a.txt',
  ],
])('%s hides nothing', async (_, script, path) => {
  const project = makeRepository(FILES);
  project.sh(script);
  expect(pathsOf(await capture(project))).toEqual([path]);
});

test('a capture keeps its content, and a later edit of the same size is seen', async () => {
  const project = makeRepository(FILES);
  project.sh('echo 111 > a.txt; touch -d 2020-01-01 a.txt');
  const { files, base, tree, differences } = await capture(project);
  expect(await files.differences(base)).toEqual(differences);
  project.sh('echo 222 > a.txt; touch -d 2020-01-01 a.txt');
  expect(await files.differences(base)).not.toEqual(differences);
  expect(Buffer.from(await tree.readFile('a.txt')).toString()).toBe('111\n');
});

test.each([
  ['an edit that keeps the size and the time', '', 'cp -p a.txt ../a; echo two > a.txt; touch -r ../a a.txt', 'a.txt'],
  ['an edit under assume-unchanged', 'git update-index --assume-unchanged a.txt', 'echo x > a.txt', 'a.txt'],
  ['a staged removal', '', 'git rm -q a.txt', 'a.txt'],
])('a second scan sees %s', async (_, setUp, edit, path) => {
  const project = makeRepository(FILES);
  project.sh(`git config core.trustctime false; touch -d 2020-01-01 a.txt; git add a.txt; ${setUp}`);
  // Only files from an earlier second are left to Git's own comparison.
  await vi.waitUntil(() => Date.now() - statSync(join(project.top, 'a.txt')).ctimeMs > 1100, { timeout: 60_000 });
  const { files, base, differences } = await capture(project);
  project.sh(edit);
  expect([differences, pathsOf({ differences: await files.differences(base) })]).toEqual([[], [path]]);
});

test('a large file is streamed, and what follows it is still read rightly', async () => {
  const big = Buffer.alloc(17 * 2 ** 20, 'abc\n');
  const project = makeRepository({ ...FILES, big });
  const repository = await open(project);
  const folder = new GitTree(repository.objects, await resolveCommit(repository, 'HEAD')).asFolder('HEAD');
  const [large, small] = await Promise.all([folder.open('big'), folder.open('a.txt')]);
  const hash = createHash('sha256');
  for await (const chunk of large.stream(5)) hash.update(chunk);
  expect(hash.digest('hex')).toBe(createHash('sha256').update(big.subarray(5)).digest('hex'));
  expect(Buffer.from(await small.read()).toString()).toBe('one\n');
});

describe('finding the repository', () => {
  test('a plain folder has none', async () => {
    const { top, env } = makeRepository(FILES, { git: false });
    expect(await findRepository(top, env)).toBeUndefined();
  });

  test('a hook in a linked working tree may change folder, and names its own index', async () => {
    const project = makeRepository(FILES);
    project.sh(
      'git worktree add -q ../linked; cd ../linked; echo x > a.txt; GIT_INDEX_FILE=../next git read-tree HEAD',
    );
    project.sh('cd ../linked; GIT_INDEX_FILE=../next git add a.txt; echo y > n');
    const variables = { GIT_DIR: join(project.top, '.git/worktrees/linked'), GIT_INDEX_FILE: '../next' };
    const found = await capture(project, { cwd: join(project.home, 'linked/src'), variables });
    expect(pathsOf(found)).toEqual(['a.txt', 'n']);
    expect(pathsOf(await indexHead(found.repository, found.base))).toEqual(['a.txt']);
  });

  test('another repository’s variables are not followed', async () => {
    const [project, other] = [makeRepository(FILES), makeRepository({ other: '' })];
    const variables = { GIT_DIR: join(other.top, '.git'), GIT_INDEX_FILE: join(other.top, '.git/index') };
    expect(await open(project, { variables })).toMatchObject({ indexFile: join(project.top, '.git/index') });
  });
});

describe('the target and the base', () => {
  const REMOTE = 'git remote add origin ../none; git update-ref refs/remotes/origin/trunk HEAD';

  test.each([
    ['', 'main'],
    ['git branch -m main master', 'master'],
    [`${REMOTE}; git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk`, 'origin/trunk'],
  ])('the default target after `%s` is %s', async (script, name) => {
    const project = makeRepository(FILES);
    project.sh(script);
    expect((await resolveTarget(await open(project))).name).toBe(name);
  });

  test.each([
    ['git tag main', 'main', 'ambiguous'],
    [`git tag origin/trunk; git reset -q --hard main; ${REMOTE}`, 'origin/trunk~0', 'ambiguous'],
    [`${REMOTE}; git tag origin/main`, 'origin/main', 'is a tag'],
    ['', 'nowhere', 'no commit named'],
    ['', '--all', 'no commit named'],
  ])('after `%s`, %s is refused', async (script, name, words) => {
    const project = makeRepository(FILES);
    project.sh(`git commit -q --allow-empty -m 2; ${script}`);
    await expect(resolveTarget(await open(project), name)).rejects.toThrow(words);
  });

  test('a shallow clone is told what to fetch', async () => {
    const project = makeRepository(FILES);
    project.sh('git commit -q --allow-empty -m 2; git clone -q --depth 1 --no-single-branch "file://$PWD" ../ci');
    const repository = await open(project, { cwd: join(project.home, 'ci') });
    const target = await resolveTarget(repository, 'origin/main');
    const base = async () => mergeBase(repository, target, await nextParents(repository));
    await expect(base()).rejects.toMatchObject({ hint: expect.stringContaining('git fetch --unshallow') });
    project.sh('git -C ../ci fetch -q --unshallow');
    expect(await base()).toBe(target.commit);
  });
});
