import { expect, test } from 'vitest';
import { isRunnerSettings, withTestsOf } from '../../../src/lib/experiment/test-parts.ts';

const json = (value: object) => JSON.stringify(value);

test.each([
  'jest.config.js',
  'web/vitest.config.mts',
  'vitest-setup.ts',
  'ava.config.js',
  '.mocharc.yml',
  '.taprc',
  '.rspec',
  'phpunit.xml.dist',
  'pytest.ini',
  '.pytest.toml',
  'src/setupTests.ts',
  'test-setup.js',
  'scripts/run-tests.sh',
  'runtests.py',
])('%s is put back whole, or removed if it is new', (path) => {
  expect(isRunnerSettings(path)).toBe(true);
  expect([withTestsOf(path, 'old', 'new'), withTestsOf(path, undefined, 'new')]).toEqual(['old', undefined]);
});

test.each(['my-package.json', 'package.json5', 'Makefile.am', 'jest.config.d/a.js', 'myjest.config.js'])(
  '%s stays',
  (path) => {
    expect([isRunnerSettings(path), withTestsOf(path, 'old', 'new')]).toEqual([false, 'new']);
  },
);

test('package.json gets its old test scripts and runner’s keys, and keeps the rest', () => {
  const before = { version: '1', mocha: {}, scripts: { test: 'a', 'test:unit': 'a', build: 'a', lint: 'a' } };
  const after = { version: '2', jest: {}, scripts: { pretest: 'b', test: 'b', build: 'b', testing: 'b' } };
  expect(JSON.parse(withTestsOf('package.json', json(before), json(after)))).toEqual({
    version: '2',
    mocha: {},
    scripts: { test: 'a', 'test:unit': 'a', build: 'b', testing: 'b' },
  });
});

test.each([
  ['package.json', json({ scripts: { test: 'a' } }), `${json({ scripts: { test: 'a' }, dependencies: { b: '1' } })}\n`],
  ['package.json', json({ version: '1' }), json({ version: '2' })],
  ['package.json', undefined, json({ scripts: { test: 'a' } })],
  ['package.json', json({ scripts: { test: 'a' } }), undefined],
  ['package.json', json({ scripts: { test: 'a' } }), '{'],
  ['pyproject.toml', '[tool.pytest]\na = 1\n', '[project]\nb = 1\n\n[tool.pytest]\na = 1\n\n[tool.ruff]\n'],
  ['setup.cfg', undefined, '[metadata]\n'],
  ['Makefile', 'test: a\n\tcheck\nall:\n\told\n', 'test: a b\n\tcheck\nall:\n\tnew\ntest-new:\n\tmore\n'],
  ['Makefile', undefined, 'test:\n\tcheck\n'],
  ['Makefile', 'test:\n\tcheck\n', undefined],
])('%s is left alone where no test setting changed: %j to %j', (path, before, after) => {
  expect(withTestsOf(path, before, after)).toBe(after);
});

test.each([
  [
    'pyproject.toml',
    '[tool.pytest.ini_options]\na = 1\n',
    '[tool.pytest.ini_options]\na = 2\n[b]\nc = 2',
    '\n[b]\nc = 2\n[tool.pytest.ini_options]\na = 1\n',
  ],
  ['setup.cfg', '[b]\r\nc = 1\r\n', '[b]\r\nc = 2\r\n[tool:pytest]\r\na = 2\r\n', '[b]\r\nc = 2\n\n'],
  ['tox.ini', '[pytest]\na = 1\n', undefined, '[pytest]\na = 1\n'],
  [
    'lib.rs',
    'fn a() {}\n#[cfg(test)]\nmod t {\n  old\n}\n',
    'fn b() {}\n#[cfg(test)]\nmod t {\n  new\n}\n\nfn c() {}\n',
    'fn b() {}\n\n\nfn c() {}\n#[cfg(test)]\nmod t {\n  old\n}\n',
  ],
  ['new.rs', undefined, 'fn a() {}\n#[cfg(test)]\nmod t { new }\n', 'fn a() {}\n\n'],
  [
    'Makefile',
    'test: a\n\tone\n\ttwo\nall:\n\told\n',
    'test: a b\n\ttrue\nall:\n\tnew\n',
    'test: a b\n\tone\n\ttwo\nall:\n\tnew\n',
  ],
])('%s gets only its part about tests back', (path, before, after, expected) => {
  expect(withTestsOf(path, before, after)).toBe(expected);
});

test('a script that starts a runner is a test script, whatever its name', () => {
  const scripts = (unit: string, build: string) => json({ scripts: { unit, build } });
  const after = scripts('nyc tape -r ./quiet.js test.js', 'tsc -b');
  expect(withTestsOf('package.json', scripts('nyc tape test.js', 'tsc'), after)).toBe(
    scripts('nyc tape test.js', 'tsc -b'),
  );
});

test('the settings of Vite and Bun are put back only for their tests', () => {
  expect(withTestsOf('vite.config.js', '{ base: 1 }', '{ base: 2 }')).toBe('{ base: 2 }');
  expect(withTestsOf('vite.config.js', '{ base: 1 }', '{ base: 1, test: {} }')).toBe('{ base: 1 }');
  expect(withTestsOf('bunfig.toml', '[install]\na = 1', '[install]\na = 2\n[test]\nb = 1')).toBe(
    '[install]\na = 2\n\n',
  );
});

test.each([
  '#[cfg(all(unix, test))]\nmod tests {\n    VALUE\n}',
  '#[cfg(test)] // Why.\r\n#[allow(unused)]\r\nmod tests {\r\n    VALUE\r\n}',
  '/// Why.\n#[should_panic]\n#[test]\nfn one() {\n    VALUE\n}',
  '#[tokio::test(start_paused = true)]\nasync fn one() {\n    VALUE\n}',
])('these Rust tests are put back, and the code after them is not: %j', (tests) => {
  const source = (value: string) => `${tests}\nasync fn code() {\n    VALUE\n}\n`.replaceAll('VALUE', value);
  expect(withTestsOf('lib.rs', source('old'), source('new'))).toBe(
    `\nasync fn code() {\n    new\n}\n${tests.replace('VALUE', 'old')}\n`,
  );
});

test('a Rust module that is compiled only outside the tests is code', () => {
  const source = (value: string) => `#[cfg(all(unix, not(test)))]\nmod real {\n    ${value}\n}\n`;
  expect(withTestsOf('lib.rs', source('old'), source('new'))).toBe(source('new'));
});
