import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { SIGNERS_FILE } from '../../../src/lib/contracts/init-files.ts';
import { readSettings } from '../../../src/lib/contracts/settings.ts';
import { COMMAND_COPY_FILE, SETTINGS_FILE, WORKFLOW_FILE } from '../../../src/lib/contracts/store-layout.ts';
import { findRepository } from '../../../src/node/git/repository.ts';
import { initProject } from '../../../src/node/init/init.ts';
import { PROPOSED_WORKFLOW_FILE, updateProject } from '../../../src/node/init/update.ts';
import { PREPARE } from '../../../src/node/init/workflow-template.ts';
import { scratchFolder } from '../../support/cli.ts';
import { writeFiles } from '../../support/on-disk.ts';

async function project(judge, files = {}) {
  const [top, HOME] = [scratchFolder(), scratchFolder()];
  const env = { PATH: process.env.PATH, HOME, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], { cwd: top, env });
  const merge = () => [git('add', '-A'), git('commit', '-qm', 'Change')];
  git('init', '-qb', 'main');
  const request = async () => ({
    top,
    repository: await findRepository(top, env),
    copy: PREPARE,
    env: { PATH: HOME, HOME },
  });
  await initProject({ ...(await request()), judge, agent: 'claude' });
  writeFiles(top, files);
  merge();
  const read = (path) => readFileSync(join(top, path), 'utf8');
  return {
    read,
    merge,
    edit: (path, from, to) => writeFiles(top, { [path]: read(path).replace(from, to) }),
    update: async (judge) => updateProject({ ...(await request()), judge }),
    jobs: (path = WORKFLOW_FILE) => parse(read(path)).jobs,
    settings: () => readSettings(Buffer.from(read(SETTINGS_FILE))),
  };
}

test('going to "ci" and back keeps the team’s services and comments, and drops the job only once the setting is merged', async () => {
  const { read, edit, update, merge, jobs, settings } = await project('none');
  edit(WORKFLOW_FILE, '  tests:\n', '$&    services: { db: { image: postgres } }\n');
  const [workflow, text] = [read(WORKFLOW_FILE), read(SETTINGS_FILE)];
  const { ciKey } = await update('ci');
  expect([jobs().tests.services, jobs().evidence.needs]).toEqual([
    { db: { image: 'postgres' } },
    ['copy', 'tests', 'judge'],
  ]);
  expect(read(SIGNERS_FILE)).toContain(readFileSync(`${ciKey}.pub`, 'utf8'));
  merge();
  expect(await update('ci')).toMatchObject({ written: [] });
  expect(await update('none')).toMatchObject({ written: [SETTINGS_FILE], first: 'settings' });
  merge();
  await update();
  expect([read(WORKFLOW_FILE), read(SETTINGS_FILE), settings().judge]).toEqual([workflow, text, 'none']);
});

test('where edits are in the way, the new workflow is written beside the old', async () => {
  const { read, edit, update, jobs } = await project('author');
  edit(WORKFLOW_FILE, 'needs: [copy, tests]', 'needs: [copy, tests, mine]');
  const workflow = read(WORKFLOW_FILE);
  await update('ci');
  expect([read(WORKFLOW_FILE), 'judge' in jobs(PROPOSED_WORKFLOW_FILE)]).toEqual([workflow, true]);
});

test('an old copy is renewed alone, and the workflow that came with it is replaced afterwards', async () => {
  const { update, merge, jobs, settings } = await project('author', {
    [COMMAND_COPY_FILE]: 'an old copy',
    [WORKFLOW_FILE]: readFileSync('tests/support/workflow-0.3.0.txt', 'utf8'),
    [SETTINGS_FILE]: '{ "signers": false, "agents": { "validate": "gemini" } }',
  });
  expect(await update('ci')).toMatchObject({ written: [COMMAND_COPY_FILE], first: 'copy' });
  merge();
  await update('ci');
  expect(settings()).toMatchObject({ judge: 'ci', signers: SIGNERS_FILE });
  expect(JSON.stringify(jobs().judge)).toMatch(/gemini-cli@\d.*GEMINI_API_KEY/);
});
