// A real Git repository in a temporary folder, which no setting of this machine reaches.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

const GIT_CONFIG = `[user]
name = Test
email = test@example.org
[protocol "file"]
allow = always
[gc]
auto = 0
[maintenance]
auto = false
`;

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** The files are committed to `main`, and the branch `work` is checked out. */
export function makeRepository(
  files: Record<string, string | Uint8Array>,
  { git = true, afterwards = onTestFinished } = {},
) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'ao-repository-')));
  afterwards(() => rmSync(home, { recursive: true, force: true }));
  const top = join(home, 'project');
  const env = { PATH: '/usr/bin:/bin', HOME: home, GIT_CONFIG_NOSYSTEM: '1', LANG: 'C.UTF-8' };
  const sh = (script: string) =>
    execFileSync('sh', ['-ec', script], { cwd: top, env, encoding: 'utf8', stdio: 'pipe' });
  writeFiles(home, { '.gitconfig': GIT_CONFIG });
  mkdirSync(top);
  writeFiles(top, files);
  if (git) sh('git init -q -b main; git add -A; git commit -q --allow-empty -m base; git switch -qc work');
  return { home, top, env, sh };
}
