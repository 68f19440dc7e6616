// The recipe's own commands, on a real repository.
import { expect, test } from 'vitest';
import { workspace } from '../support/cli.ts';
import { codeBlocks, shellIn } from '../support/guide.ts';
import { FILES, INTENT } from '../support/on-disk.ts';

const [author, gate] = codeBlocks('guides/gate-a-pull-request.md').map(({ code }) => code);
const COMMIT = 'git add -A && git -c user.name=a -c user.email=a@example.org commit -qm change';

const ADD_SUBMODULE = `mkdir vendor && git update-index --add --cacheinfo 160000,${'1'.repeat(40)},vendor`;

function pullRequest({ manifest = {}, verdict = {}, afterwards = 'true' }) {
  const { cwd, path, derive, succeed, write } = workspace({ ...FILES, 'intents/42.md': INTENT, 'docs/old.md': 'Old' });
  const shell = shellIn(cwd);
  const inProject = (script, variables = {}) => {
    const { status, stdout } = shell(script, variables, path('project'));
    expect(status, stdout).toBe(0);
  };
  inProject(`mkdir ../evidence && git init -qb main && ${COMMIT} && git switch -qc topic`);
  inProject('echo new >> src/price.js && git mv docs/old.md src/café.md');
  write({ 'easy.md': 'Do nothing.' });
  derive('m.json', { exclude: ['.git', '.evidence'], ...manifest });
  inProject(author, { DIGEST: succeed('store-verdict', { 'evidence-root': 'evidence', ...verdict }).artifact_digest });
  inProject(`${afterwards} && ${COMMIT} && git clone -q . ../checkout`);
  return (BASE = 'origin/main') => shell(gate, { BASE, INTENT: 'intents/42.md' }, path('checkout'));
}

test('the gate passes a pull request that was judged whole, and not without its target branch', () => {
  const runGate = pullRequest({});
  expect(runGate()).toMatchObject({ status: 0, stdout: expect.stringContaining('Yes, everything agrees') });
  expect(runGate('origin/absent').status).not.toBe(0);
});

test.each([
  ['a later edit', { afterwards: 'echo later >> src/price.js' }, 1, 'x subject.content  src/price.js'],
  ['an easier intent', { verdict: { 'intent-source': 'easy.md' } }, 1, 'x chain.intent'],
  ['a narrow manifest', { manifest: { include: 'src' } }, 1, 'x subject.coverage  docs/old.md'],
  ['a file beside the bundle', { afterwards: 'touch .evidence/run.sh' }, 1, 'x subject.coverage  .evidence/run.sh'],
  ['a submodule', { afterwards: ADD_SUBMODULE }, 3, '? subject.coverage  vendor'],
  ['a FAIL', { verdict: { 'scope-result': 'FAIL' } }, 4, 'validate.scope'],
])('the gate stops %s', (_, change, status, words) => {
  expect(pullRequest(change)()).toMatchObject({ status, stdout: expect.stringContaining(words) });
});
