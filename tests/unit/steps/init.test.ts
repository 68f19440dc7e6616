import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { check } from 'prettier';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { builtFrom } from '../../../scripts/built-from.mjs';
import { IS_CI } from '../../../scripts/programs.mjs';
import { readSettings } from '../../../src/lib/contracts/settings.ts';
import { COMMAND_COPY_FILE, WORKFLOW_FILE } from '../../../src/lib/contracts/store-layout.ts';
import { parseIntent } from '../../../src/lib/index.ts';
import { parseAllowedSigners } from '../../../src/lib/signatures/allowed-signers.ts';
import { findRepository } from '../../../src/node/git/repository.ts';
import { initProject, renewCopy } from '../../../src/node/init/init.ts';
import { findProgram } from '../../../src/node/process/find-program.ts';
import { COPY_ATTRIBUTES_FILE, INIT_FILES, SIGNERS_FILE } from '../../../src/lib/contracts/init-files.ts';
import { tryChecks } from '../../../src/node/workflow/try-checks.ts';
import { scratchFolder } from '../../support/cli.ts';
import { writeFiles } from '../../support/on-disk.ts';

function project(files = {}, { programs = [], hasGit = true } = {}) {
  const [top, PATH] = [scratchFolder(), scratchFolder()];
  writeFiles(top, files);
  for (const path of writeFiles(PATH, Object.fromEntries(programs.map((name) => [name, ''])))) chmodSync(path, 0o755);
  const env = { PATH: process.env.PATH, HOME: PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) => execFileSync('git', args, { cwd: top, env });
  if (hasGit) git('init', '-q');
  const read = (path) => readFileSync(join(top, path), 'utf8');
  return {
    top,
    read,
    git,
    init: async (request = {}) =>
      initProject({
        top,
        repository: await findRepository(top, env),
        copy: 'the copy',
        env: { PATH, HOME: PATH },
        ...request,
      }),
    settings: () => readSettings(Buffer.from(read('ao-evidence.json'))),
  };
}

const scripts = (named, more = {}) => JSON.stringify({ scripts: named, ...more });
const TESTED = scripts({ test: 'x' });
const VITEST = '--reporter=default --reporter=junit --outputFile.junit={report}';
const JEST = '--json --outputFile={report}';
const PYTHON = 'uv run --no-sync python -B -m';

async function proposed(files) {
  const { init, settings } = project(files);
  const { warnings } = await init();
  const { setup = [], checks } = settings();
  return {
    setup: setup.map((entry) => (entry.run ?? entry).join(' ')),
    checks: checks.map(({ run, cwd }) => (cwd ? `${cwd}: ` : '') + run.join(' ')),
    warnings: warnings.filter((warning) => !warning.includes('PATH')),
  };
}

test.each([
  [{}, [], []],
  [
    { 'package.json': scripts({ test: 'vitest run', lint: 'eslint .', start: 'x' }) },
    ['npm install --no-save --no-audit'],
    [`npm run test -- ${VITEST}`, 'npm run lint'],
  ],
  [{ 'package.json': `\ufeff${TESTED}\r\n`, 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile'], ['pnpm test']],
  [
    { 'package.json': TESTED, 'pnpm-lock.yaml': '', '.gitignore': '*lock*' },
    ['pnpm install --no-lockfile'],
    ['pnpm test'],
  ],
  [{ 'package.json': TESTED, 'yarn.lock': '# v1' }, ['yarn install --frozen-lockfile'], ['yarn test']],
  [{ 'package.json': TESTED, 'yarn.lock': '#\r\n__metadata:\r\n' }, ['yarn install --immutable'], ['yarn test']],
  [{ 'package.json': TESTED, '.yarnrc.yml': '' }, ['yarn install --no-immutable'], ['yarn test']],
  [{ 'package.json': TESTED, 'bun.lock': '' }, ['bun install --frozen-lockfile'], ['bun run test']],
  [
    { 'package.json': scripts({ test: 'x' }, { packageManager: 'bun@1.2.0' }), 'package-lock.json': '' },
    ['bun install --no-save'],
    ['bun run test'],
  ],
  [{ 'package.json': scripts({ test: 'echo "Error: no test specified" && exit 1' }) }, [], []],
  [
    {
      'pyproject.toml':
        '[project.optional-dependencies]\r\ngpu = []\r\ntest = [\r\n]\r\n[tool.ruff.lint]\r\n[tool.mypy]\r\nfiles = []\r\n',
      'uv.lock': '',
    },
    ['uv sync --locked --extra test'],
    [`${PYTHON} pytest --junitxml={report}`, `${PYTHON} ruff check --no-fix --no-fix-only`, `${PYTHON} mypy`],
  ],
  [
    { 'api/pyproject.toml': '[tool.poetry]\n[tool.mypy]\n[tool.other]\nfiles = 1', 'api/tests/test_a.py': '' },
    ['poetry -C api install --no-interaction'],
    ['api: poetry run python -B -m pytest --junitxml={report}', 'api: poetry run python -B -m mypy .'],
  ],
  [
    { 'api/requirements.txt': '', 'api/test_a.py': '', '.venv/.gitignore': '*' },
    ['python3 -m venv .venv', '.venv/bin/python -m pip install --quiet -r api/requirements.txt'],
    ['api: ../.venv/bin/python -B -m pytest --junitxml={report}'],
  ],
  [
    { 'go.mod': '', 'Cargo.toml': '[workspace]', 'Cargo.lock': '', 'crates/a/Cargo.toml': '' },
    [],
    ['go test -v ./...', 'go vet ./...', 'cargo test --no-fail-fast --workspace'],
  ],
  [{ 'Cargo.toml': '' }, ['cargo fetch --manifest-path Cargo.toml'], ['cargo test --no-fail-fast']],
  [
    {
      'package.json': scripts({ test: 'pnpm -r test', lint: 'eslint .' }),
      'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n  - '!packages/own'\n",
      'pnpm-lock.yaml': '',
      'packages/a/package.json': TESTED,
      'packages/own/package.json': TESTED,
    },
    ['pnpm install --frozen-lockfile', 'npm install --no-save --no-audit --prefix packages/own'],
    ['packages/a: pnpm test', 'packages/own: npm test', 'pnpm run lint'],
  ],
  [
    { 'package.json': scripts({ test: 'turbo run test' }, { workspaces: ['a'] }), 'a/package.json': TESTED },
    ['npm install --no-save --no-audit'],
    ['npm test'],
  ],
  [
    {
      'package.json': scripts({ pretest: 'tsc', test: 'npm test -ws' }, { workspaces: ['a'] }),
      'a/package.json': TESTED,
    },
    ['npm install --no-save --no-audit'],
    ['npm test', 'a: npm test'],
  ],
  [
    { 'package.json': scripts({ test: 'jest --watch', 'test:ci': 'jest' }) },
    ['npm install --no-save --no-audit'],
    [`npm run test:ci -- ${JEST}`],
  ],
])('%j gets the setup %j and the checks %j', async (files, setup, checks) => {
  expect(await proposed(files)).toEqual({ setup, checks, warnings: [] });
});

test.each([
  [{ test: 'eslint --fix .' }, 'edits files'],
  [{ test: 'jest -u' }, 'edits files'],
  [{ test: 'x', pretest: 'npm run format', format: 'prettier -w .' }, 'edits files'],
  [{ test: 'run-s test:*', 'test:style': 'yarn tidy', tidy: 'biome check --write' }, 'edits files'],
  [{ test: 'concurrently "npm:unit"', unit: 'vitest watch' }, 'watches'],
  [{ test: 'turbo run unit' }, 'watches'],
  [{ test: 'ng test' }, 'watches'],
])('the scripts %j give no check, and a warning with %j', async (named, words) => {
  const files = { 'package.json': scripts(named), 'a/package.json': scripts({ unit: 'mocha -w' }) };
  expect(await proposed(files)).toMatchObject({ checks: [], warnings: [expect.stringContaining(words)] });
});

test.each([
  'jest -w 2 --watchAll=false',
  'eslint --fix-dry-run',
  'tsc && npm test -w a',
  'ng test --watch=false',
  'mocha fix',
])('the script %j is a check', async (script) => {
  const files = { 'package.json': scripts({ test: script, fix: 'eslint --fix' }) };
  expect((await proposed(files)).checks).toEqual([expect.stringMatching(/^npm (run )?test/)]);
});

/** Each check as one line, with `[]` after one that runs no tests. */
async function checksOf(files) {
  const { init, settings } = project(files);
  await init();
  return settings().checks.map(({ id, run, tests, report = [] }) =>
    [`${id}:`, ...run, ...(tests ? ['[]'] : []), ...report].join(' '),
  );
}

test.each([
  [{ test: 'cross-env A=1 jest' }, 'pnpm-lock.yaml', [`test: pnpm run test ${JEST}`]],
  [{ test: 'bun test' }, 'bun.lock', ['test: bun run test --reporter=junit --reporter-outfile={report}']],
  [{ test: 'jest', pretest: 'tsc' }, 'yarn.lock', [`test: yarn run test ${JEST}`]],
  [
    { test: 'npm run lint && npm run build && jest && tsd', lint: 'eslint src test', build: 'tsc' },
    'package-lock.json',
    [
      'lint: npm run lint []',
      'build: npm run build',
      'test:jest: npm exec -c jest --json --outputFile="{report}"',
      'test:tsd: npm exec -c tsd',
    ],
  ],
  [
    { test: 'tsc --noEmit && tsc && vitest run' },
    'pnpm-lock.yaml',
    ['tsc: pnpm exec tsc --noEmit []', 'tsc-2: pnpm exec tsc', `vitest: pnpm exec vitest run ${VITEST}`],
  ],
  [
    { test: 'yarn test:style && yarn build:test && ava', 'test:style': 'xo', 'build:test': 'tsc' },
    'yarn.lock',
    ['test:style: yarn run test:style []', 'build: yarn run build:test', 'test:ava: yarn run ava'],
  ],
  [{ test: 'c8 ava && xo' }, 'yarn.lock', ['test:c8: yarn run c8 ava', 'xo: yarn run xo []']],
  [{ test: 'ava && xo', xo: 'tsc' }, 'yarn.lock', ['test: yarn test']],
  [
    { typecheck: 'x', check: 'node all.js', lint: 'eslint . && mocha' },
    'yarn.lock',
    ['test:lint: yarn run lint', 'typecheck: yarn run typecheck []', 'check: yarn run check'],
  ],
])('the scripts %j with %s give %j', async (named, lock, checks) => {
  expect(await checksOf({ 'package.json': scripts(named), [lock]: '' })).toEqual(checks);
});

test.each([
  { test: 'cd a && jest' },
  { test: 'node other.js && jest' },
  { test: 'A=1 mocha && jest' },
  { test: 'mocha test/*.js && jest' },
  { test: 'npx mocha && jest' },
  { test: 'jest | tee log' },
  { test: 'jest --outputFile=mine.json' },
  { test: 'vitest run --reporter=dot' },
  { test: 'jest', posttest: 'mocha' },
  { test: 'jest && xo', pretest: 'tsc' },
  { test: 'npm run unit', unit: 'jest' },
])('the scripts %j stay one check with no report', async (named) => {
  expect(await checksOf({ 'package.json': scripts(named) })).toEqual(['test: npm test']);
});

test.each([
  [
    { 'pom.xml': '', mvnw: '', 'a/pom.xml': '' },
    'maven-test: ./mvnw --batch-mode --fail-at-end clean test **/target/surefire-reports/TEST-*.xml',
  ],
  [
    { 'a/build.gradle.kts': '' },
    'a:gradle-test: gradle cleanTest test --continue --no-build-cache a/**/build/test-results/**/*.xml',
  ],
  [{ 'phpunit.xml.dist': '' }, 'php-test: php vendor/bin/phpunit --do-not-cache-result --log-junit {report}'],
  [{ 'deno.json': '{}' }, 'deno-test: deno test --junit-path={report}'],
  [{ 'deno.json': '{"tasks":{"test":"deno test -A"}}' }, 'deno-test: deno task test --junit-path={report}'],
  [{ 'deno.json': '{"tasks":{"test":"deno test && deno lint"}}' }, 'deno-test: deno task test'],
  [{ 'App.sln': '' }, 'dotnet-test: dotnet test'],
])('%j gets %j', async (files, check) => {
  expect(await checksOf(files)).toEqual([check]);
});

test('a folder’s name makes no test check of a linter', async () => {
  const { init, settings } = project({ 'test-utils/package.json': scripts({ test: 'x', lint: 'x' }) });
  await init();
  expect(settings().checks.map(({ id, tests }) => [id, tests])).toEqual([
    ['test-utils:test', undefined],
    ['test-utils:lint', []],
  ]);
});

test('a broken package.json, a sample, a missing program and an ignored copy are named', async () => {
  const files = { 'package.json': '{', 'go.mod': '', 'examples/a/go.mod': '', '.gitignore': '*.txt' };
  expect((await project(files).init()).warnings).toEqual([
    expect.stringContaining('package.json is not'),
    expect.stringContaining('"examples/a"'),
    'npm is not on the PATH.',
    'go is not on the PATH.',
    expect.stringContaining(`Git ignores ${COMMAND_COPY_FILE}`),
  ]);
});

test('it picks an agent on the PATH, and writes only files that it knows as its own', async () => {
  const { init, settings, read } = project({}, { programs: ['gemini', 'codex'] });
  const { written } = await init({ skills: true });
  expect(settings()).toMatchObject({ agents: { implement: 'codex', validate: 'codex' }, signers: SIGNERS_FILE });
  expect(parseAllowedSigners(read(SIGNERS_FILE))).toEqual([]);
  const isInitFile = (path) => INIT_FILES.includes(path);
  expect([written.length, written.every(isInitFile), isInitFile('.github/workflows/ci.yml')]).toEqual([7, true, false]);
  expect(parseIntent(read('intent.md'))).toMatchObject({
    criteria: { length: 2 },
    writeScope: { patterns: ['CHECKS.md'] },
  });
  const front = parse(read('.agents/skills/ao-evidence/SKILL.md').split('---')[1]);
  expect(front).toEqual({ name: 'ao-evidence', description: expect.any(String) });
});

test('its files pass a project’s Prettier check', async () => {
  const { init, read } = project({ 'package.json': scripts({ test: 'prettier --check .' }) });
  await init();
  for (const filepath of ['ao-evidence.json', 'intent.md', WORKFLOW_FILE])
    expect(await check(read(filepath), { filepath, singleQuote: true }), filepath).toBe(true);
});

describe('Git’s signing key', () => {
  const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f';
  async function listed(key) {
    const { init, read, git } = project({
      id: 'PRIVATE KEY-----',
      'id.pub': `${KEY} note\r\n`,
      lone: 'PRIVATE KEY-----',
    });
    git('config', 'user.signingkey', key);
    git('config', 'user.email', 'a b@example.org');
    const { warnings } = await init();
    return [
      ...read(SIGNERS_FILE)
        .split('\n')
        .filter((line) => /^[^#]/.test(line)),
      ...warnings,
    ];
  }

  test.each(['id', 'id.pub', KEY, `key::${KEY}`])('%s is listed', async (key) => {
    expect(await listed(key)).toEqual([`a_b@example.org namespaces="agentops-verdict" ${KEY}`]);
  });

  test.each(['3AA5C34371567BD2', 'lone', 'key::ssh-ed25519 AAAA'])('%s is not, and that is said', async (key) => {
    expect(await listed(key)).toEqual([expect.stringContaining('user.signingkey was not listed')]);
  });
});

test('it overwrites nothing, writes through no link, and does not bring back the example', async () => {
  const { init, read, top } = project({ [WORKFLOW_FILE]: 'mine' });
  symlinkSync('nowhere', join(top, 'intent.md'));
  expect(await init()).toMatchObject({
    written: ['ao-evidence.json', SIGNERS_FILE],
    kept: ['intent.md', WORKFLOW_FILE],
  });
  expect([read(WORKFLOW_FILE), existsSync(join(top, 'nowhere'))]).toEqual(['mine', false]);
  rmSync(join(top, 'intent.md'));
  expect(await init({ action: 'a/b@v1' })).toMatchObject({
    written: [],
    warnings: [expect.stringContaining('not used')],
  });
});

test('the copy is renewed only when asked, and never through a link', async () => {
  const { init, read, top } = project({ other: 'mine' });
  await init();
  await init({ copy: 'newer' });
  expect([read(COMMAND_COPY_FILE), renewCopy({ top, copy: 'the copy' })]).toEqual(['the copy', false]);
  rmSync(join(top, COMMAND_COPY_FILE));
  symlinkSync(join(top, 'other'), join(top, COMMAND_COPY_FILE));
  expect([renewCopy({ top, copy: 'newer' }), read(COMMAND_COPY_FILE), read('other')]).toEqual([true, 'newer', 'mine']);
});

test('with GitLab CI it writes the copy and no workflow, the second time too', async () => {
  const { init } = project({ '.gitlab-ci.yml': '' });
  expect((await init()).written.slice(3)).toEqual([COMMAND_COPY_FILE, COPY_ATTRIBUTES_FILE]);
  expect((await init()).written).toEqual([]);
});

test('without Git it excludes what tools generate, and writes no setup and no gate', async () => {
  const { init, settings } = project({ 'web/package.json': TESTED }, { hasGit: false });
  expect((await init()).written).toEqual(['ao-evidence.json', 'intent.md']);
  expect(settings()).toMatchObject({ exclude: expect.arrayContaining(['node_modules']), checks: [{ cwd: 'web' }] });
  expect([settings().setup, settings().signers]).toEqual([undefined, undefined]);
});

describe('the workflow', () => {
  const PATH = [resolve('.cache/actionlint/bin'), process.env.PATH].join(delimiter);
  const actionlint = findProgram('actionlint', { env: { PATH } });
  const ADDRESS = `team/copy@${'a'.repeat(40)}`;

  const CHOICES = [{ judge: 'none' }, { judge: 'author' }, { judge: 'ci', agent: 'codex' }, { action: ADDRESS }];
  const TOOLS = { 'package.json': TESTED, 'pnpm-lock.yaml': '', 'go.mod': '' };

  test.each(CHOICES)(
    'for %o only reads, keeps each secret to its job, and has no expression in a script',
    async (choice) => {
      const { init, read } = project();
      const { written } = await init(choice);
      const { on, permissions, jobs } = parse(read(WORKFLOW_FILE));
      expect([Object.keys(on), new Set(Object.values(permissions))]).toEqual([
        ['pull_request', 'merge_group'],
        new Set(['read']),
      ]);
      const powers = Object.entries(jobs).flatMap(([name, job]) =>
        (JSON.stringify(job).match(/secrets\.\w+|"write"/g) ?? []).map((power) => `${name} ${power}`),
      );
      expect(powers).toEqual(
        choice.judge === 'ci'
          ? ['judge secrets.CODEX_API_KEY', 'evidence "write"', 'evidence secrets.AO_SIGNING_KEY']
          : [],
      );
      expect(on.pull_request.types).toContain('edited');
      const steps = Object.values(jobs).flatMap((job) => job.steps);
      expect(steps.flatMap(({ uses }) => uses ?? []).filter((name) => !name.startsWith('actions/'))).toEqual(
        choice.action ? [ADDRESS] : [],
      );
      expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
      expect(written.includes(COMMAND_COPY_FILE)).toBe(!choice.action);
    },
  );

  test('sets up the tools of the checks, with no cache', async () => {
    const { init, read } = project(TOOLS);
    await init();
    expect(parse(read(WORKFLOW_FILE)).jobs.tests.steps.slice(2, -2)).toEqual([
      { uses: 'actions/setup-node@v6', with: { 'node-version': 'lts/*', 'package-manager-cache': false } },
      { run: expect.stringContaining('corepack enable') },
      { uses: 'actions/setup-go@v6', with: { 'go-version': 'stable', cache: false } },
    ]);
  });

  test.skipIf(!actionlint && !IS_CI).each(CHOICES)('for %o passes actionlint', async (choice) => {
    const { init, top, read } = project(TOOLS);
    await init(choice);
    // Given a local address, actionlint reads the Action too.
    const local = read(WORKFLOW_FILE).replace(ADDRESS, './action');
    writeFiles(top, { [WORKFLOW_FILE]: local, 'action/action.yml': readFileSync('action.yml', 'utf8') });
    expect(spawnSync(actionlint ?? 'actionlint', [], { cwd: top, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '',
    });
  });

  test.each([
    ['team/copy', 'not the address'],
    ['a/b@v1\n- run: x', 'not the address'],
    ['./local@v1', 'not the address'],
    ['a/b@3f6cbea', 'abbreviated'],
  ])('refuses the address %j before writing', async (action, words) => {
    const { init, top } = project();
    await expect(init({ action })).rejects.toThrow(words);
    expect(existsSync(join(top, 'ao-evidence.json'))).toBe(false);
  });

  test('is given only a GitHub address, at a commit that was pushed', () => {
    const root = scratchFolder();
    const git = (...args) => execFileSync('git', ['-C', root, ...args], { encoding: 'utf8' }).trim();
    git('init', '-q');
    git('-c', 'user.name=a', '-c', 'user.email=a@example.org', 'commit', '--allow-empty', '-qm', 'first');
    const from = (url) => (git('config', 'remote.origin.url', url), builtFrom(root));
    expect(from('https://github.com/team/copy')).toBe('');
    git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    const urls = [
      'https://user:token@github.com/team/copy.git',
      'git@github.com:team/copy.git',
      'https://example.org/team/copy',
    ];
    const address = `team/copy@${git('rev-parse', 'HEAD')}`;
    expect(urls.map(from)).toEqual([address, address, '']);
  });
});

test.each([
  ['in the clean checkout, after setup', true, 2],
  ['in place where there is no commit', false, 1],
])('the checks are tried %s', async (_, hasCommit, passed) => {
  const printed =
    'console.log(fs.existsSync("made") ? "TAP version 13\\nok 1 a\\nok 2 b\\n1..2" : "TAP version 13\\nok 1 a\\n1..1")';
  const settings = {
    setup: [[process.execPath, '-e', 'fs.writeFileSync("made", "")']],
    checks: [{ id: 'test', run: [process.execPath, '-e', printed] }],
  };
  const { top, git } = project({ 'ao-evidence.json': JSON.stringify(settings) });
  if (hasCommit) git('-c', 'user.name=a', '-c', 'user.email=a@example.org', 'commit', '--allow-empty', '-qm', 'first');
  const result = await tryChecks({ cwd: top, env: { PATH: process.env.PATH, HOME: scratchFolder() } });
  expect(result).toMatchObject({ kind: 'ran', runs: [{ exit_code: 0, counts: { passed } }] });
  expect(existsSync(join(top, 'made'))).toBe(false);
});
