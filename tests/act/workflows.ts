// Runs the workflows that `init` writes under act, with no Docker and no network: `npm run test:act`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Forge, testOf } from './forge.ts';

function setUp(context, judge) {
  const forge = new Forge();
  context.after(forge.remove);
  forge.sh(`ssh-keygen -q -t ed25519 -N '' -f ../key; git config user.signingkey ${forge.top}/key`);
  forge.sh(`ao-evidence init --yes --judge ${judge}`);
  forge.finishSetUp();
  forge.write('price.js', 'module.exports = (cost) => 2 * cost;\n');
  forge.commit();
  return forge;
}

function ends(run, result, words = /./) {
  assert.equal(run.evidence, result, run.log);
  assert.match(run.log, words);
}

test('the pull request that adds the gate passes, and says that nothing was judged', (context) => {
  const forge = new Forge();
  context.after(forge.remove);
  forge.commit();
  forge.sh('git switch -qc work; ao-evidence init --yes --judge ci');
  forge.commit();
  ends(forge.run(), 'success', /Nothing was judged/);
});

test('under "none" an edited test fails until the description lists it', (context) => {
  const forge = setUp(context, 'none');
  ends(forge.run(), 'success');
  forge.write('price.js', 'module.exports = (cost) => -cost;\n');
  forge.write('price.test.js', testOf('< 0'));
  forge.commit();
  ends(forge.run(), 'failure');
  ends(forge.run({ body: '## Tests that may change\r\n\r\n- `price.test.js`' }), 'success');
});

test('a step that a team adds after the tests blocks the gate when it fails', (context) => {
  const forge = setUp(context, 'none');
  const file = '.github/workflows/ao-evidence.yml';
  forge.write(file, forge.read(file).replace('github test\n', 'github test\n      - run: exit 1\n'));
  forge.commit();
  ends(forge.run(), 'failure', /a later step of the job tests/);
});

test('under "ci" a PASS that could not be signed is refused, and passes once the secret is set', (context) => {
  const forge = setUp(context, 'ci');
  ends(forge.run({ secrets: { ANTHROPIC_API_KEY: 'made-up' } }), 'failure', /Set the secret AO_SIGNING_KEY/);
  ends(forge.run({ secrets: forge.secrets() }), 'success');
});

test('under "author" a signed PASS is needed, and is enough to hand the judging to CI', (context) => {
  const forge = setUp(context, 'author');
  ends(forge.run(), 'failure', /ao-evidence validate/);
  forge.sh('ao-evidence init --update --judge ci');
  forge.sh('ANTHROPIC_API_KEY=mine ao-evidence validate --request "Let CI judge" --sign ../key');
  forge.commit();
  ends(forge.run(), 'success');
});

test('under "ci" a description and its issue go from opened to PASS to the queue to the audit', (context) => {
  const forge = setUp(context, 'ci');
  const pull = { body: 'Fixes #3, and closes #4. <!-- From the template. -->', secrets: forge.secrets() };
  ends(forge.run(pull), 'success', /issues\/4 could not be fetched/);
  const asked = forge.read('../asked');
  assert.match(asked, /Double them\.\n\n# Raise prices\n\nFixes #3, and closes #4\.\n$/);
  ends(forge.run({ ...pull, isQueued: true }), 'success');
  assert.equal(forge.read('../asked'), asked);
  forge.merge();
  forge.sh("git fetch -q ../forge.git 'refs/ao-evidence/*:refs/ao-evidence/*'");
  const { changes } = JSON.parse(forge.sh('ao-evidence audit main --json'));
  assert.deepEqual(
    changes.map(({ result }) => result),
    ['PASS'],
  );
});

test('under "ci" a fork and a missing model key leave no verdict, and even an unsigned FAIL outlasts a re-run', (context) => {
  const forge = setUp(context, 'ci');
  const secrets = forge.secrets();
  forge.write('.github/workflows/notes.txt', 'An edit.');
  forge.commit();
  ends(forge.run({ from: { full_name: 'guest/prices' } }), 'failure', /edits a workflow[^]*A fork gets no secrets/);
  const unanswered = forge.run();
  ends(unanswered, 'failure', /No validator answered[^]*CI makes the verdict/);
  assert.doesNotMatch(unanswered.log, /commit the bundle/);
  assert.equal(forge.sh("git ls-remote ../forge.git 'refs/ao-evidence/*'"), '');
  forge.write('../answer', 'FAIL');
  ends(forge.run({ secrets: { ANTHROPIC_API_KEY: 'made-up' } }), 'failure', /Set the secret AO_SIGNING_KEY/);
  forge.write('../answer', 'PASS');
  ends(forge.run({ secrets }), 'failure', /FAIL/);
});

test('under "ci" a target that anyone may push to is not run with the secrets', (context) => {
  const forge = setUp(context, 'ci');
  forge.sh('git push -q ../forge.git main:refs/heads/mai');
  const run = forge.run({ target: 'mai', secrets: forge.secrets() });
  ends(run, 'failure', /This target is not trusted/);
  assert.deepEqual([run.tests, run.judge, forge.read('../asked')], ['success', 'failure', '']);
});

test('a pull request for another target cannot turn the required check green', (context) => {
  const forge = setUp(context, 'none');
  forge.sh('git push -q ../forge.git main:refs/heads/other main:refs/heads/MAIN');
  const other = forge.run({ target: 'other' });
  ends(other, 'success');
  assert.deepEqual([other.checkName, forge.run().checkName], ['evidence for another target', 'evidence']);
  ends(forge.run({ target: 'MAIN' }), 'failure', /This target is not trusted/);

  forge.sh(
    `sed -i "s/' {0} ', github.event.repository/' {0} other ', github.event.repository/" .github/workflows/*; git commit -qam Trust`,
  );
  const listed = forge.run({ target: 'other' });
  ends(listed, 'success');
  assert.equal(listed.checkName, 'evidence');
});
