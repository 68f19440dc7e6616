import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { projectStatus } from '../../../src/node/workflow/status.ts';
import { writeFiles } from '../../support/repository.ts';
import { APPROVE, makeProject, unpack } from '../../support/workflow.ts';

const folder = mkdtempSync(join(tmpdir(), 'own-key-'));
afterAll(() => rmSync(folder, { recursive: true }));
const [listed, other] = [join(folder, 'listed'), join(folder, 'other')];
for (const key of [listed, other]) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);

test.each([
  ['signs for someone who signs commits', listed, 'true', undefined, undefined],
  ['does not sign with --no-sign', listed, 'true', false, listed],
  ['does not sign where commits are not signed', listed, 'false', undefined, listed],
  ['does not sign if it is not listed', other, 'true', undefined, 'KEY'],
])('Git’s key %s', async (_, key, signsCommits, sign, keyToAdd) => {
  const project = makeProject({
    files: { signers: `dev@example.org ${readFileSync(`${listed}.pub`, 'utf8')}` },
    settings: { signers: 'signers' },
    validate: `echo "$SSH_AUTH_SOCK" > "$HOME/socket"; ${APPROVE}`,
  });
  const { top: cwd, env } = project;
  execFileSync('git', ['config', 'user.signingkey', key], { cwd, env });
  execFileSync('git', ['config', 'commit.gpgsign', signsCommits], { cwd, env });
  writeFiles(cwd, { 'src/count': '2\n' });
  const result = await project.validate({ sign, env: { ...env, SSH_AUTH_SOCK: join(folder, 'none') } });
  const isSigned = Object.keys(await unpack(result)).some((path) => path.endsWith('.sig'));
  expect([isSigned, project.read('socket').trim() === '']).toEqual([!keyToAdd, !keyToAdd]);
  expect((await projectStatus(project.request)).intents[0].next).toEqual(
    keyToAdd ? ['ao-evidence', 'sign', result.bundle.file, '--key', keyToAdd] : ['git', 'add', '-A'],
  );
});
