// `gate pr`, `waive` and `audit` through a team's week. The rules themselves are in tests/unit/gate.
import { expect, test } from 'vitest';
import { makeTeam } from '../support/team.ts';

const codesIn = ({ stdout }) => JSON.parse(stdout).warnings.map(({ code }) => code);

test('the audit of a week names the direct push and nothing else', () => {
  const { sh, ao, gate, audit } = makeTeam();
  sh(`branch first; sed -i s/1/one/ src/app.txt; judge 'Spell out one'; commit one
    branch last; sed -i s/9/nein/ src/app.txt; reject 'Spell out nine'
    sed -i s/nein/nine/ src/app.txt; judge 'Spell out nine'; commit nine
    branch steps; echo a > src/a.txt; commit a; sed -i s/5/five/ src/app.txt; commit five; judge 'Add a'; commit evidence
    branch bump; echo 2 > deps.lock; commit 'Bump the lock' --author 'bump[bot] <bot@example.org>'
    merge first
    branch trial; git merge -q --no-ff -m trial last`);
  const [local, inCi] = [gate('--head', 'last', '--json'), gate('--head', 'trial', '--json')];
  expect([local.status, local.stderr, inCi.status, codesIn(inCi)]).toEqual([0, '', 0, ['merged']]);
  expect(gate('--head', 'bump', '--author', 'bump[bot]').status).toBe(0);

  sh(`squash last; rebase steps; merge bump
    mkdir docs; echo Read me > docs/index.md; commit 'Write the docs'
    branch revert; sed -i s/one/1/ src/app.txt; git rm -q "$(git diff --name-only first^ first .evidence)"
    judge 'Revert one'; commit revert; squash revert
    echo b > src/b.txt; commit 'Push <b>straight</b> to main'
    branch hotfix; echo safe > src/a.txt; waive 'The model is down'; commit hotfix`);
  expect(gate().stdout).toMatch(/^WAIVED {2}The model is down\n[^]*lead@example\.org/);
  expect(gate('--github-annotations').stderr).toContain('::warning title=waived::');
  sh('merge hotfix');

  const { status, rows, changes, totals, failed_most } = audit();
  expect([status, ...rows]).toEqual([
    1,
    'PASS 1 Spell out one',
    'PASS 1 Spell out nine',
    'PASS 3 Add a',
    'EXEMPT 1 Merge bump',
    'EXEMPT 1 Write the docs',
    'PASS 1 Revert one',
    'UNJUDGED 1 Push <b>straight</b> to main',
    'WAIVED 1 The model is down',
  ]);
  expect(changes[1]).toMatchObject({ signer: 'ci@example.org', validators: [{}], warnings: [{ code: 'merged' }] });
  expect(changes[3].note).toContain('claim');
  expect(changes[6].reason).toContain('"src/b.txt"');
  expect(changes[7]).toMatchObject({ signer: 'lead@example.org', warnings: [{ code: 'waived' }] });
  expect(totals).toEqual({ PASS: 4, WAIVED: 1, EXEMPT: 2, UNJUDGED: 1 });
  expect(failed_most).toEqual([{ kind: 'finding', name: 'off-by-one', intents: 1 }]);
  expect(ao('audit').stdout).toMatch(/^UNJUDGED .* Push <b>straight<\/b> to main$/m);
  expect(ao('audit', '--markdown').stdout).toMatch(/^### 1 of 8 changes[^]*\*\*WAIVED\*\*/);
  const page = sh('ao audit --html ../audit.html > /dev/null || cat ../audit.html');
  expect(page).toMatch(/Changes by day[^]*off-by-one[^]*Push &lt;b>straight[^]*It is so\./);
  // The squash left no commit with that line as it was judged.
  expect(page.replace(/<[^>]*>/g, '')).toMatch(/Spell out nine[^]*The change[^]*8\D*9[^]*nine[^]*Spell out one/);
  expect(page).not.toMatch(/at hand|To see the diff/);
  expect(page).not.toMatch(/<script|<link|<img|<b>/);
  expect(audit('--since', 'main^')).toMatchObject({ status: 0, rows: ['WAIVED 1 The model is down'] });

  const mined = sh('git clone -q . ../clone; cd ../clone; ao memory mine --json');
  expect(JSON.parse(mined)).toMatchObject({ verdicts_read: 5, intents_read: 4, warnings: [] });
}, 120_000);

test('neither a PASS nor a waiver serves again once its change and its bundle were reverted', () => {
  const { sh, gate } = makeTeam();
  sh(`branch both; echo a > src/a.txt; judge 'Add a'; commit a; merge both; git revert -m 1 --no-edit HEAD
    branch again; git cherry-pick both`);
  expect(gate()).toMatchObject({ status: 2, stdout: expect.stringContaining('has had') });
  sh(`branch hotfix; echo b > src/b.txt; ao waive --reason Outage --sign ../lead --out ../waiver.tgz; commit b`);
  expect(gate('--evidence', '../waiver.tgz').status).toBe(0);
  sh('squash hotfix; git revert --no-edit HEAD; branch again; git cherry-pick hotfix');
  expect(gate('--evidence', '../waiver.tgz')).toMatchObject({ status: 1, stdout: expect.stringContaining('lapsed') });
}, 60_000);

test('the gate says when the merge will not be covered, and a FAIL of the merged files withdraws the PASS', () => {
  const { sh, gate } = makeTeam();
  sh(`branch work; sed -i s/9/nine/ src/app.txt; judge Nine; commit nine
    git switch -q main; sed -i s/9/neuf/ src/app.txt; commit neuf`);
  expect(gate('--head', 'work')).toMatchObject({ status: 0, stderr: expect.stringContaining('would not cover') });
  sh(`sed -i 's/neuf/9/; s/1/one/' src/app.txt; commit one; git switch -q work; git rebase -q main
    reject Nine; commit withdrawn`);
  expect(gate().status).toBe(2);
}, 60_000);

test('an audit joins a change’s intent to it, hides no push in it, and goes by the keys of its day', () => {
  const { sh, ao, audit } = makeTeam();
  sh(`export GIT_COMMITTER_DATE=2021-01-01T12:00:00Z
    sed -i 's/ / valid-before="20210601" /' signers; commit 'Let the key expire'
    branch work; intent 'Add a' > intent.md; commit intent
    echo a > src/a.txt; ao validate intent.md --sign ../ci; commit a; rebase work
    echo evil > src/a.txt; commit push; git revert --no-edit HEAD
    export GIT_COMMITTER_DATE=2022-01-01T12:00:00Z
    echo b > src/b.txt; judge 'Add b'; commit 'Too late'
    echo '{' > ao-evidence.json; commit 'Break the settings'; echo c > src/c.txt; commit 'No gate'`);
  const rows = ['PASS 2 Add a', 'UNJUDGED 1 push', 'UNJUDGED 1 Revert "push"'];
  const later = ['UNJUDGED 1 Too late', 'UNJUDGED 1 Break the settings', 'UNJUDGED 1 No gate'];
  expect(audit().rows).toEqual(['UNJUDGED 1 Let the key expire', ...rows, ...later]);
  expect(audit('--since', 'main~8').rows).toEqual(audit().rows);
  expect(ao('audit', '--since', 'last sprint').status).toBe(2);
  expect(sh('git clone -q --depth 2 file://$PWD ../shallow; cd ../shallow; ao audit 2>&1 || echo $?')).toMatch(
    /--unshallow[^]*\n2\n$/,
  );
}, 60_000);

test('an audit takes a verdict that came as a link, for a change in several commits, and starts at a date', () => {
  const { sh, audit } = makeTeam();
  sh(`branch work; echo a > src/a.txt; commit a; echo b > src/b.txt; GIT_COMMITTER_DATE=2090-01-01T12:00:00Z commit b
    intent 'Add both' > ../intent.md; ao validate ../intent.md --sign ../ci --out ../both.tgz; rebase work
    ao link ../both.tgz --site https://example.org/ > ../links.txt`);
  expect(audit().rows).toEqual(['UNJUDGED 1 a', 'UNJUDGED 1 b']);
  expect(audit('--evidence', '../links.txt', '--since', '2089-12-01').rows).toEqual(['PASS 2 Add both']);
}, 60_000);

test('a waiver needs a change and a reason, says if the gate would refuse its key, and never verifies as a PASS', () => {
  const { sh, ao } = makeTeam();
  const waive = (reason, key) => ao('waive', '--reason', reason, '--sign', key, '--out', '../waiver.tgz');
  expect(waive('Outage', '../lead').status).toBe(2);
  sh('branch work; echo a > src/a.txt');
  expect(waive(' ', '../lead').status).toBe(2);
  expect(waive('Outage', '../ci')).toMatchObject({ status: 0, stderr: expect.stringContaining('will not accept') });
  const verified = ao('verify', '../waiver.tgz', '--root', '.');
  expect(verified).toMatchObject({ status: 4, stdout: expect.stringMatching(/^WAIVED {2}Outage\n/) });
  const link = ao('link', '../waiver.tgz', '--site', 'https://example.org/').stdout.trim();
  expect(ao('verify', link)).toMatchObject({ status: 3, stdout: expect.stringMatching(/^WAIVED/) });
}, 60_000);

test('a validator’s script that is a link into an exempt folder still needs a verdict', () => {
  const { sh, gate } = makeTeam({ agents: { validate: ['sh', 'tools/judge.sh'] } });
  sh(`mkdir docs; echo 'cat ../pass.json' > docs/judge.sh; ln -s docs tools; commit judge
    branch work; echo 'exit 0' >> docs/judge.sh; commit edit`);
  expect(gate().status).toBe(2);
  sh('echo a > src/a.txt; judge Both; commit both');
  expect(gate().status).toBe(0);
}, 60_000);

test('a bot may bump a package, but not change its scripts or carry a person’s edit in a merge', () => {
  const { sh, gate } = makeTeam({ bots: { 'bump[bot]': ['package.json'] } });
  const asBot = "--author 'bump[bot] <bot@example.org>'";
  sh(`echo '{"version":"1","scripts":{"lint":"eslint"}}' > package.json; commit package
    branch script; sed -i s/eslint/true/ package.json; commit script ${asBot}
    branch bump; sed -i s/1/2/ package.json; commit bump ${asBot}
    git switch -q main; echo a > src/a.txt; commit a
    git switch -qc clean bump; git merge -q -m merge main
    git switch -qc edited bump; git merge -q --no-commit main; sed -i s/2/3/ package.json; commit merge`);
  const [clean, script, edited] = ['clean', 'script', 'edited'].map((head) =>
    gate('--head', head, '--author', 'bump[bot]', '--json'),
  );
  expect([clean.status, script.status, edited.status]).toEqual([0, 2, 2]);
  expect(script.stdout).toContain('changes scripts');
  expect(edited.stdout).toContain('edits in a merge');
});
