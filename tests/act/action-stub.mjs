// Stands in for every action that the workflows use. Its folder's name says which one it is.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;
const shelf = join(env.TRIAL, 'artifacts');

export const actions = {
  checkout() {
    const git = (...args) => execFileSync('git', args, { cwd: env.GITHUB_WORKSPACE });
    git('clone', '-q', '--no-local', join(env.TRIAL, 'forge.git'), '.');
    git('fetch', '-q', 'origin', 'refs/pull/5/merge');
    git('checkout', '-q', env.GITHUB_SHA);
    // On GitHub each job has a machine of its own.
    appendFileSync(env.GITHUB_ENV, `HOME=${mkdtempSync(join(env.TRIAL, 'home-'))}\n`);
  },
  'upload-artifact'() {
    if (!existsSync(env.INPUT_PATH)) return;
    const id = String(readdirSync(shelf).length + 1);
    cpSync(env.INPUT_PATH, join(shelf, id), { recursive: true });
    appendFileSync(env.GITHUB_OUTPUT, `artifact-id=${id}\n`);
  },
  'download-artifact'() {
    cpSync(join(shelf, env['INPUT_ARTIFACT-IDS']), env.INPUT_PATH, { recursive: true });
  },
  'setup-node'() {},
};
