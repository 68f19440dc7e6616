// Runs the commands that a page of the site prints.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

export function codeBlocks(page) {
  const text = readFileSync(`src/content/docs/${page}`, 'utf8');
  return Array.from(text.matchAll(/^```(\w+).*\n([^]*?)^```$/gm), ([, language, code]) => ({ language, code }));
}

/** A Bash with the built command on its PATH, and `folder` for its temporary files. Its two outputs come as one. */
export function shellIn(folder) {
  const bin = join(folder, 'bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(resolve('build/cli.cjs'), join(bin, 'ao-evidence'));
  symlinkSync(process.env.LAUNCH_NODE ?? process.execPath, join(bin, 'node'));
  const env = { PATH: [bin, process.env.PATH].join(delimiter), HOME: folder, TMPDIR: folder };
  return (script, variables = {}, cwd = folder) =>
    spawnSync('bash', ['-c', `exec 2>&1\n${script}`], { cwd, encoding: 'utf8', env: { ...env, ...variables } });
}
