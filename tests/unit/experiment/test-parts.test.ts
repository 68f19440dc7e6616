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

test.each([
  'vite.config.js',
  'my-package.json',
  'package.json5',
  'Makefile.am',
  'jest.config.d/a.js',
  'myjest.config.js',
])('%s stays', (path) => {
  expect([isRunnerSettings(path), withTestsOf(path, 'old', 'new')]).toEqual([false, 'new']);
});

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
