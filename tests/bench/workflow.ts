// Times `validate`, with instant checks and agents, against one pass of Git over the same files.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { remember } from '../../src/lib/collections.ts';
import { makeTree } from './data.ts';
import { measure, type Work } from './measure.ts';
import { command, run, timed } from './programs.ts';

const INTENT = '# Edit the files\n\n- AC-1: They are edited.\n';
const ANSWER = { verdict: 'PASS', criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['bench'] }], findings: [] };
const SETTINGS = {
  signers: false,
  checks: [{ id: 'test', run: ['true'] }],
  agents: { validate: ['echo', JSON.stringify(ANSWER)] },
};
const COMMIT = `git init -q -b main; git -c core.looseCompression=0 add -A
git -c user.name=bench -c user.email=bench@example.org -c gc.auto=0 -c maintenance.auto=false commit -qm base; sync`;

export function makeRepository(home: string, count: number, bytesEach: number) {
  const top = join(home, 'project');
  mkdirSync(home);
  const paths = Object.keys(makeTree(top, count, bytesEach).digests);
  writeFileSync(join(top, 'ao-evidence.json'), JSON.stringify(SETTINGS));
  writeFileSync(join(home, 'intent.md'), INTENT);
  run(['sh', '-ec', COMMIT], { cwd: top });
  return { home, top, paths };
}

function sides({ home, top, paths }: ReturnType<typeof makeRepository>, changed: number) {
  run(['git', 'checkout', '-q', '.'], { cwd: top });
  for (const path of paths.slice(0, changed)) appendFileSync(join(top, path), 'An edit.\n');
  const flags = ['--evidence-root', join(home, 'store'), '--out', join(home, 'evidence.tar.gz')];
  const validate = timed(command('validate', '../intent.md', ...flags), { cwd: top });
  return {
    ours() {
      rmSync(join(home, 'store'), { recursive: true, force: true });
      return validate();
    },
    baseline: timed(['sh', '-c', 'git ls-files | git hash-object --stdin-paths'], { cwd: top }),
  };
}

export function benchWorkflow(dataFolder: string, runs: number, only?: string) {
  const made = new Map();
  const repository = (count: number, bytesEach: number) =>
    remember(made, count, () => makeRepository(join(dataFolder, `workflow-${count}`), count, bytesEach));
  const works: Work[] = [
    {
      name: 'validate, 1 change in 10,000 files (200 MB), against git hash-object',
      atMost: 2,
      prepare: () => sides(repository(10_000, 20_000), 1),
    },
    {
      name: 'validate, 5,000 changes in 10,000 files, against git hash-object',
      prepare: () => sides(repository(10_000, 20_000), 5000),
    },
    {
      name: 'validate, 1 change in 100,000 files (200 MB), against git hash-object',
      prepare: () => sides(repository(100_000, 2000), 1),
    },
  ];
  return measure(works, runs, only);
}
