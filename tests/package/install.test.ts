// Installs the package as a user would, outside the checkout and with the user's own Node.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { NODE, workspace } from '../support/cli.ts';
import { codeBlocks } from '../support/guide.ts';
import { chainOf } from '../support/on-disk.ts';

const INSTALLING = 600_000;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name))),
  PATH: [dirname(NODE), process.env.PATH].join(delimiter),
};
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** The project as a fresh clone has it, uncommitted work included. */
function freshClone(folder) {
  const files = run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter(existsSync)) cpSync(file, join(folder, file));
  run(folder, 'git', 'init');
  run(folder, 'git', 'add', '-A');
  run(folder, 'git', '-c', 'user.name=a', '-c', 'user.email=a@example.org', 'commit', '-m', 'clone');
  return folder;
}

function expectWorkingCommand({ write, cwd }, command) {
  write(chainOf());
  expect(run(cwd, command, 'verify', ...Object.keys(chainOf()), 'project')).toContain('Yes, everything agrees');
}

const astroUnder = (folder) => readdirSync(folder, { recursive: true }).find((path) => /astro|starlight/i.test(path));

test('from the tarball: the command, the library and its types work, with no Astro', { timeout: INSTALLING }, () => {
  const space = workspace();
  const { cwd, path, write, derive, succeed } = space;
  const clone = freshClone(path('clone'));
  run(clone, 'npm', 'pack');
  const tarball = readdirSync(clone).find((name) => name.endsWith('.tgz'));
  write({ 'package.json': '{"type":"module"}' });
  run(cwd, 'npm', 'install', '--engine-strict', '--prefer-offline', join(clone, tarball));
  expect(astroUnder(path('node_modules'))).toBeUndefined();
  expectWorkingCommand(space, path('node_modules/.bin/ao-evidence'));

  derive();
  succeed('bundle', { verdict: succeed('store-verdict').path });
  write({ 'gate.mjs': codeBlocks('reference/library.mdx')[0].code });
  expect(run(cwd, NODE, 'gate.mjs', 'bundle.tar.gz', 'project')).toBe('consistent\n');

  const names = `for (const name of ['', '/node']) console.log(Object.keys(await import('agentops-evidence' + name)).join(' '))`;
  const documented = readFileSync('src/content/docs/reference/library.mdx', 'utf8').split('## Exports')[1];
  const exported = run(cwd, NODE, '--input-type=module', '--eval', names).trim().split(/\s/);
  expect(exported.filter((name) => !documented.includes(`\`${name}\``))).toEqual([]);

  write({
    'typed.ts': `import { verify } from 'agentops-evidence';
      export const outcome: 'consistent' = (await verify({ inputs: [] })).outcome;`,
  });
  const tsc = [resolve('node_modules/typescript/bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts'];
  const errors = spawnSync(NODE, tsc, { cwd, encoding: 'utf8' }).stdout.match(/error TS.*/g);
  expect(errors).toEqual([`error TS2322: Type 'Outcome' is not assignable to type '"consistent"'.`]);
});

test('globally, from a Git URL: the command works, with no Astro', { timeout: INSTALLING }, () => {
  const space = workspace();
  const { cwd, path } = space;
  run(
    cwd,
    'npm',
    'install',
    '--global',
    '--prefer-offline',
    '--prefix',
    path('global'),
    `git+file://${freshClone(path('clone'))}`,
  );
  expect(astroUnder(path('global'))).toBeUndefined();
  expectWorkingCommand(space, path('global/bin/ao-evidence'));
});
