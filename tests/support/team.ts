// A repository that a team works in with the built command: keys, a validator that passes all, and ways to merge.
import { spawnSync } from 'node:child_process';
import { commandLine } from '../../src/lib/wording.ts';
import { CLI, NODE } from './cli.ts';
import { makeRepository, writeFiles } from './repository.ts';

const answer = (result, findings = []) =>
  JSON.stringify({ verdict: result, criteria: [{ id: 'AC-1', result, evidence_refs: ['src/app.txt:1'] }], findings });
const FINDING = { id: 'F-1', class: 'off-by-one', summary: 'The last page is lost.', evidence_refs: ['src/app.txt:1'] };

const FUNCTIONS = `
ao() { ${commandLine([NODE, CLI])} "$@"; }
commit() { git add -A; git commit -qm "$@"; }
branch() { git switch -qC "$1" "\${2:-main}"; }
intent() { printf '# %s\\n\\n- AC-1: It is so.\\n' "$1"; }
judge() { intent "$1" > ../intent.md; ao validate ../intent.md --sign ../ci; }
reject() { intent "$1" > ../intent.md; ANSWER=fail ao validate ../intent.md || test $? = 4; }
waive() { ao waive --reason "$1" --sign ../lead; }
merge() { git switch -q main; git merge -q --no-ff -m "Merge $1" "$1"; }
squash() { git switch -q main; git merge -q --squash "$1"; git commit -qm "Squash $1"; }
rebase() { git switch -q "$1"; git rebase -q main; git switch -q main; git merge -q --ff-only "$1"; }
`;

/** A browser test has no `onTestFinished`, so it gives its own `afterwards` in `options`. */
export function makeTeam(settings = {}, options = {}) {
  const repository = makeRepository({ 'src/app.txt': '1\n2\n3\n4\n5\n6\n7\n8\n9\n', 'deps.lock': '1\n' }, options);
  const { home, top, env } = repository;
  const all = {
    checks: [{ id: 'lint', run: ['true'] }],
    agents: { validate: ['sh', '-c', 'cat "$HOME/${ANSWER:-pass}.json"'] },
    ...{ signers: 'signers', waivers: 'waivers', exempt: ['docs'], bots: { 'bump[bot]': ['*.lock'] }, ...settings },
  };
  writeFiles(home, { 'pass.json': answer('PASS'), 'fail.json': answer('FAIL', [FINDING]) });
  writeFiles(top, { 'ao-evidence.json': JSON.stringify(all) });
  const sh = (script: string) => repository.sh(FUNCTIONS + script);
  sh(`git switch -q main
    for name in ci lead; do ssh-keygen -q -t ed25519 -N '' -f ../$name; done
    echo "ci@example.org $(cat ../ci.pub)" > signers; echo "lead@example.org $(cat ../lead.pub)" > waivers
    commit 'Set up the gate'`);
  const ao = (...args: string[]) => spawnSync(NODE, [CLI, ...args], { cwd: top, env, encoding: 'utf8' });
  function audit(...flags: string[]) {
    const { status, stdout } = ao('audit', '--json', ...flags);
    const { changes, ...rest } = JSON.parse(stdout);
    const rows = changes.map(({ result, commits, title }) => `${result} ${commits.length} ${title}`);
    return { status, changes, rows, ...rest };
  }
  return { home, top, env, sh, ao, audit, gate: (...args) => ao('gate', 'pr', '--base', 'main', ...args) };
}
