// Runs the built command as a user does, on the Node that the user has.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { exitCodeOf, verify } from '../../src/lib/index.ts';
import { diskInput } from '../../src/node/disk/input.ts';
import { FILES, INTENT, writeFiles } from './on-disk.ts';

export const NODE = process.env.LAUNCH_NODE ?? process.execPath;
export const CLI = resolve('build/cli.cjs');

/** Outside the checkout, since a store may not lie in a Git work tree. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ao-evidence-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** `{ include: ['a', 'b'], json: true }` is `--include a --include b --json`. */
const toArguments = (flags) =>
  Object.entries(flags).flatMap(([name, value]) =>
    [value ?? []].flat().flatMap((each) => (each === true ? [`--${name}`] : [`--${name}`, each])),
  );

export const DRAFT = {
  verdict: 'PASS',
  criteria: ['AC-1', 'AC-10'].map((id) => ({ id, result: 'PASS', evidence_refs: ['price.test.js:3'] })),
  findings: [],
  evidence_refs: ['tests'],
  checked: ['rounding'],
  not_checked: [],
  validated_at: '2026-10-01T09:00:00Z',
};

export const FACTS = {
  authorContextId: 'writer',
  validatorContextId: 'judge',
  freshnessSource: 'caller',
  freshnessAttesterId: 'pipeline',
  scopeResult: 'PASS',
};

const USUAL_FLAGS = {
  'snapshot-intent': { source: 'intent.md', 'evidence-root': 'store' },
  manifest: { root: 'project', include: '.' },
  'verify-manifest': { root: 'project', manifest: 'm.json' },
  changed: { 'base-manifest': 'base.json', manifest: 'm.json' },
  check: { root: 'project', manifest: 'm.json', 'evidence-root': 'store' },
  bundle: { 'evidence-root': 'store', out: 'bundle.tar.gz' },
  'store-verdict': {
    root: 'project',
    'evidence-root': 'store',
    draft: 'draft.json',
    'intent-source': 'intent.md',
    'subject-manifest': 'm.json',
    'author-context-id': 'writer',
    'validator-context-id': 'judge',
    'freshness-source': 'caller',
    'freshness-attester-id': 'pipeline',
    'scope-result': 'PASS',
  },
};

/** A folder with `project/`, an empty `store/`, `intent.md` and `draft.json`, which the commands use unless told otherwise. */
export function workspace(files = FILES) {
  const cwd = scratchFolder();
  const path = (name) => join(cwd, name);
  const write = (named) => writeFiles(cwd, named);
  for (const folder of ['project', 'store']) mkdirSync(path(folder));
  writeFiles(path('project'), files);
  write({ 'intent.md': INTENT, 'draft.json': JSON.stringify(DRAFT) });

  const line = (name, flags = {}, rest = []) => [
    CLI,
    name,
    ...toArguments({ ...USUAL_FLAGS[name], ...flags }),
    ...rest,
  ];
  const run = (name, flags = {}, rest = [], options = {}) =>
    spawnSync(NODE, line(name, flags, rest), { cwd, encoding: 'utf8', maxBuffer: 2 ** 28, ...options });

  function succeed(name, flags = {}, rest = []) {
    const { status, stdout, stderr } = run(name, flags, rest);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  return {
    cwd,
    path,
    write,
    line,
    run,
    succeed,
    start(name, flags = {}, rest = []) {
      const child = spawn(NODE, line(name, flags, rest), { cwd });
      const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
      return { child, ended: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })) };
    },
    derive(name = 'm.json', flags = {}) {
      const manifest = succeed('manifest', flags);
      write({ [name]: JSON.stringify(manifest) });
      return manifest;
    },
    /** The exit code of `verify --root project`, without the cost of a process. */
    verified: async (evidence) =>
      exitCodeOf(await verify({ inputs: [diskInput(path(evidence))], subject: diskInput(path('project')) })),
    stored: () =>
      readdirSync(path('store'), { recursive: true })
        .filter((name) => !lstatSync(path(`store/${name}`)).isDirectory())
        .sort(),
  };
}

/** An error names its cause and a fix, and shows no stack. */
export function expectRefusal({ status, stdout, stderr }, words, code = 1) {
  expect({ status, stdout }, stderr).toEqual({ status: code, stdout: '' });
  expect(stderr).toMatch(words);
  expect(stderr).toMatch(/^error: [^]*^hint: /m);
  expect(stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
}
