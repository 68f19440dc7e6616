// A project that `init` has set up, with a bare repository for its forge, whose pull requests run under act.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { findProgram } from '../../scripts/programs.mjs';

const ACTIONS = ['checkout@v5', 'checkout@v7', 'setup-node@v6', 'upload-artifact@v7', 'download-artifact@v8'];
const PROGRAMS = 'act bash sh git node ssh-keygen cat env grep ln sed tee'.split(' ');
const REPOSITORY = { full_name: 'shop/prices' };

const VALIDATOR = `test -n "$ANTHROPIC_API_KEY" || exit 1
cat "$AO_INTENT" >> "$TRIAL/asked"
result=$(cat "$TRIAL/answer")
echo '{"verdict":"R","criteria":[{"id":"AC-0","result":"R","evidence_refs":["price.js:1"]}],"findings":[]}' | sed "s/\\"R\\"/\\"$result\\"/g"
`;

const GH = `#!/bin/sh
case "$1" in
  pr) echo '{"closingIssuesReferences":[]}' ;;
  issue) test "\${3##*/}" = 3 && echo '{"title":"Prices are too low","body":"Double them."}' ;;
  api) cat "$TRIAL/pull.json" ;;
esac
`;

export const testOf = (price) =>
  `require('node:test')('price', () => require('node:assert').ok(require('./price.js')(2) ${price}));\n`;

export class Forge {
  top = mkdtempSync(join(tmpdir(), 'ao-evidence-act-'));
  project = join(this.top, 'project');
  env = { PATH: join(this.top, 'bin'), HOME: this.top, TRIAL: this.top, ACT_DISABLE_VERSION_CHECK: '1' };

  constructor() {
    this.write('../bin/gh', GH);
    this.write('../bin/npm', '#!/bin/sh\n');
    this.write('../bin/ao-evidence', `#!/bin/sh\nexec node '${resolve('build/cli.cjs')}' "$@"\n`);
    for (const name of PROGRAMS) symlinkSync(findProgram(name), join(this.env.PATH, name));
    for (const [name] of ACTIONS.map((action) => action.split('@'))) {
      this.write(`../actions/${name}/action.yml`, 'name: Stub\nruns:\n  using: node20\n  main: main.js\n');
      this.write(
        `../actions/${name}/main.js`,
        `import('${resolve('tests/act/action-stub.mjs')}').then(({ actions }) => actions['${name}']());`,
      );
    }
    this.write(
      '../.gitconfig',
      '[user]\nname = a\nemail = a@example.org\n[protocol]\nallow = never\n[protocol "file"]\nallow = always\n',
    );
    this.write('../validator.sh', VALIDATOR);
    this.write('../answer', 'PASS');
    this.write('../asked', '');
    this.write('price.js', 'module.exports = (cost) => cost;\n');
    this.write('price.test.js', testOf('> 0'));
    this.sh('git init -qb main; git init -qb main --bare ../forge.git');
  }

  write(path, text) {
    const file = join(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }

  read = (path) => readFileSync(join(this.project, path), 'utf8');
  sh = (script) =>
    execFileSync('sh', ['-ec', script], { cwd: this.project, env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  commit = () => this.sh('git add -A; git commit -qm Change');
  merge = () => this.sh('git switch -q main; git merge -q --no-ff -m Merge work; git switch -qC work');
  remove = () => rmSync(this.top, { recursive: true, force: true });

  /** Gives the project a check and a validator, and leaves the user on the branch `work`. */
  finishSetUp() {
    const settings = this.read('ao-evidence.json')
      .replace(/\/\/ \{ "id": "test".*/, '{ "id": "test", "run": ["node", "--test"] }')
      .replace(/(\/\/ )?"agents".*/, `"agents": { "validate": ["sh", "${this.top}/validator.sh"] },`);
    this.write('ao-evidence.json', settings);
    this.commit();
    this.sh('git switch -qc work');
  }

  secrets() {
    const [key] = readdirSync(join(this.top, '.ssh'));
    return { ANTHROPIC_API_KEY: 'made-up', AO_SIGNING_KEY: this.read(`../.ssh/${key}`).trim() };
  }

  /** Runs the workflow on `work` merged into `main`, and gives each job's result and the whole log. */
  run({ body = 'Double the price.', secrets = {}, from = REPOSITORY, isQueued = false, target = 'main' } = {}) {
    this.sh(
      'git switch -qd main; git merge -q --no-ff -m Trial work; git push -qf ../forge.git main HEAD:refs/pull/5/merge',
    );
    const pull = {
      number: 5,
      title: 'Raise prices',
      body,
      user: { login: 'a' },
      base: { ref: target },
      head: { repo: from },
    };
    const group = { base_sha: this.sh('git rev-parse main'), head_ref: 'refs/heads/gh-readonly-queue/main/pr-5-0abc' };
    this.write('../pull.json', JSON.stringify(pull));
    const event = isQueued ? { merge_group: group } : { pull_request: pull };
    this.write('../event.json', JSON.stringify({ ...event, repository: { ...REPOSITORY, default_branch: 'main' } }));
    mkdirSync(join(this.top, 'artifacts'), { recursive: true });
    const { stdout, stderr } = spawnSync(
      'act',
      [
        isQueued ? 'merge_group' : 'pull_request',
        ...'--json --no-skip-checkout --no-cache-server --action-offline-mode -P ubuntu-latest=-self-hosted'.split(' '),
        `--eventpath=${this.top}/event.json`,
        `--env=GITHUB_REPOSITORY=${REPOSITORY.full_name}`,
        ...Object.entries({ GITHUB_TOKEN: 'made-up-token', ...secrets }).map((pair) => `--secret=${pair.join('=')}`),
        ...ACTIONS.map((action) => `--local-repository=actions/${action}=${this.top}/actions/${action.split('@')[0]}`),
      ],
      { cwd: this.project, env: this.env, encoding: 'utf8' },
    );
    this.sh('git switch -q work');
    const lines = `${stdout}${stderr}`.split('\n').flatMap((line) => (line.startsWith('{') ? JSON.parse(line) : []));
    const results = lines.flatMap(({ jobID, jobResult }) => (jobResult ? [[jobID, jobResult]] : []));
    // act also prints each script, which holds messages that may never have been shown.
    const shown = lines.filter(({ msg }) => !msg.includes('⭐') && !/^\s*(✅|❌)/.test(msg));
    const checkName = lines
      .find(({ jobID }) => jobID === 'evidence')
      ?.job.split('/')
      .at(-1)
      .trim();
    return { ...Object.fromEntries(results), checkName, log: shown.map(({ msg }) => msg).join('\n') };
  }
}
