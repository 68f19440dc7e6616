// The GitHub workflow. Whatever an event says reaches a script as a variable or a file, and never as part of its code.
import type { Settings } from '../../lib/contracts/settings.ts';
import { COMMAND_COPY_FILE } from '../../lib/contracts/store-layout.ts';
import { invalidRequest } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';
import { toolchainSteps, validatorsOf } from './toolchain.ts';

/** The job that a team makes a required check. */
export const GATE_JOB = 'evidence';

export function requireActionAddress(address: string) {
  const refusal = (fault: string, hint: string) => invalidRequest(`${quote(address)} ${fault}.`, hint);
  if (!/^[A-Za-z0-9][\w-]*(\/[\w.-]+)+@\w[\w./+-]*$/.test(address)) {
    const hint = 'Give OWNER/REPOSITORY@COMMIT: your copy of agentops-evidence on GitHub, and the commit to use.';
    throw refusal('is not the address of an action', hint);
  }
  if (/@[\da-f]{7,39}$/i.test(address)) {
    const hint = 'Give all 40 digits, as `git rev-parse` prints them.';
    throw refusal('ends in an abbreviated commit, which GitHub does not take', hint);
  }
}

/** A copy of the command that lacks these words is too old for this workflow. */
export const PREPARE = 'github prepare';

const START = `name: Evidence

on:
  pull_request:
    # An edit may change the target branch or the description.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read`;

/** A team adds its other protected branches after `{0}`. It is written out at each use, since a job's name cannot read `env`. */
const TRUSTED_TARGETS = "format(' {0} ', github.event.repository.default_branch)";
const HAS_TRUSTED_TARGET = `github.event.merge_group || contains(${TRUSTED_TARGETS}, format(' {0} ', github.event.pull_request.base.ref))`;

const GATE_JOB_NAME = `    # A check belongs to a commit, so a pull request for another target must not report under the required name.
    name: \${{ (${HAS_TRUSTED_TARGET}) && '${GATE_JOB}' || '${GATE_JOB} for another target' }}`;

/** Whoever can push a branch can put any program in its copy or its settings, with no right to edit a workflow. */
const requireTrustedTarget = (when = '') => `      - name: Require a trusted target${when}
        env:
          TRUSTED: \${{ ${TRUSTED_TARGETS} }}
          BRANCH: \${{ github.event.pull_request.base.ref }}
        run: |
          [[ -z $BRANCH || $TRUSTED == *" $BRANCH "* ]] && exit 0
          echo "This target is not trusted. Choose another, or protect it and add its name after each {0} that stands for the default branch in the workflow." | tee -a "$GITHUB_STEP_SUMMARY"
          exit 1`;

/** An expression ignores letter case, so a branch called MAIN would get the required name. */
const WHERE_REQUIRED = `\n        if: ${HAS_TRUSTED_TARGET}`;

const CHECKOUT = `      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false`;

export const workflowWithAction = (action: string) => `${START}

jobs:
  ${GATE_JOB}:
${GATE_JOB_NAME}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
${CHECKOUT}
${requireTrustedTarget(WHERE_REQUIRED)}
      - uses: ${action}
`;

/** The link keeps the runner's own Node, since a project's may be too old for the command. */
const COMMAND = '"$RUNNER_TEMP/node" "$RUNNER_TEMP/gate.cjs"';

/** The token reaches Git from the environment, so it is in no file and no argument. */
const withKeptRefs = (verb: string) =>
  `git -c "credential.helper=!f() { echo username=x-access-token; echo password=\\$GH_TOKEN; }; f" \\
            ${verb} --quiet origin 'refs/ao-evidence/*:refs/ao-evidence/*'`;

const prepare = (
  fetchesKept: boolean,
) => `      - name: Take the target's copy of the command, and read the pull request
        env:
          COPY: ${COMMAND_COPY_FILE}
          BRANCH: \${{ github.event.pull_request.base.ref }}
          QUEUE_BASE: \${{ github.event.merge_group.base_sha }}
          GH_TOKEN: \${{ github.token }}
        run: |
          say() { echo "::$1::$2"; echo "$2" >> "$GITHUB_STEP_SUMMARY"; }
          target=\${QUEUE_BASE:-$(git show-ref --verify --hash "refs/remotes/origin/$BRANCH")}
          in_target=$(git ls-tree "$target" "$COPY")
          ln -s "$(command -v node)" "$RUNNER_TEMP/node"
          if [ -z "$in_target" ]; then
            say warning "Nothing was judged: this change adds the gate. Review all of it yourself."
            # With an empty command, the later steps do nothing.
            : > "$RUNNER_TEMP/gate.cjs"
            exit 0
          fi
          git cat-file blob "$target:$COPY" > "$RUNNER_TEMP/gate.cjs"
          if ! grep -q '${PREPARE}' "$RUNNER_TEMP/gate.cjs"; then
            say error "The target's $COPY is too old for this workflow. On a new branch from the target, run: ao-evidence init --update"
            exit 1
          fi
          ${COMMAND} ${PREPARE} "$target"${fetchesKept ? `\n          ${withKeptRefs('fetch')}` : ''}`;

const upload = (name: string, when: string) => `      - id: upload
        if: \${{ ${when} }}
        uses: actions/upload-artifact@v7
        with:
          name: ${name}
          path: \${{ runner.temp }}/${name}
          overwrite: true
          if-no-files-found: ignore`;

/** By its id, since an earlier job could use any name. With no id, the action would take every artifact. */
const download = (job: string, name: string, when = `needs.${job}.outputs.artifact`) => `      - if: ${when}
        uses: actions/download-artifact@v8
        with:
          artifact-ids: \${{ needs.${job}.outputs.artifact }}
          path: \${{ runner.temp }}/${name}`;

const OUTPUT = `    outputs:
      artifact: \${{ steps.upload.outputs.artifact-id }}`;

/** Codex's sandbox cannot start on Ubuntu without this. */
const FOR_CODEX = ' && sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0';

function judgeJob(settings: Settings) {
  const validators = validatorsOf(settings);
  const packages = validators.map(({ install }) => install).join(' ');
  const install = `npm install --global ${packages}${packages.includes('codex') ? FOR_CODEX : ''}`;
  const secrets = packages ? validators.flatMap(({ secrets }) => secrets) : ['MODEL_API_KEY'];
  return `
  # This job has the model's key. Add no step that runs the pull request's code.
  judge:
    needs: tests
    # A fork has no secrets, and a merge queue uses the verdict that was kept.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 130
${OUTPUT}
    steps:
${CHECKOUT}
${requireTrustedTarget()}
${download('tests', 'tested')}
${prepare(true)}
      - id: verdict
        run: |
          ${COMMAND} github needs-verdict
      - name: Install the validator
        if: steps.verdict.outputs.needed == 'true'
        working-directory: \${{ runner.temp }}
        run: ${packages ? install : 'echo "Install your validator in this step."'}
      - id: judge
        if: steps.verdict.outputs.needed == 'true'
        env:
${secrets.map((name) => `          ${name}: \${{ secrets.${name} }}`).join('\n')}
        run: |
          ${COMMAND} github judge
${upload('verdict', "!cancelled() && steps.judge.outputs.answered == 'true'")}
`;
}

const IN_TURN = `
# Runs take turns, so that each sees the verdict of the one before.
concurrency: ao-evidence-\${{ github.ref }}
`;

const MAY_PUSH = `
    permissions: { contents: write, issues: read, pull-requests: read }`;

const HAS_VERDICT = "needs.judge.result == 'success' && needs.judge.outputs.artifact";

const KEEP = `      - name: Sign the verdict
        if: ${HAS_VERDICT}
        env:
          AO_SIGNING_KEY: \${{ secrets.AO_SIGNING_KEY }}
        run: |
          ${COMMAND} github keep
      - name: Keep it in the repository
        if: \${{ !cancelled() && ${HAS_VERDICT} }}
        env:
          GH_TOKEN: \${{ github.token }}
        run: |
          ${withKeptRefs('push')}
`;

/** The workflows for "none" and "author" are the same: the command goes by the target's settings. */
export function workflowWithCopy(top: string, settings: Settings): string {
  const isCi = settings.judge === 'ci';
  const forCi = (text: string) => (isCi ? text : '');
  return `${START}
  issues: read
  pull-requests: read

defaults:
  run:
    shell: bash
${forCi(IN_TURN)}
jobs:
  # A copy that cannot start would stop every later change. This runs the pull request's code, so it has its own job.
  copy:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
        with:
          sparse-checkout: ${COMMAND_COPY_FILE.replace(/\/[^/]*$/, '')}
          persist-credentials: false
      - name: Start the change's copy of the command
        run: |
          git cat-file blob "$GITHUB_SHA:${COMMAND_COPY_FILE}" > "$RUNNER_TEMP/copy.cjs"
          version=$(node "$RUNNER_TEMP/copy.cjs" --version)
          [[ $version =~ ^[0-9]+[.][0-9]+[.][0-9]+ ]]

  # This job runs the pull request's code. Add the services and tools that your tests need, but no secret and no cache.
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 60
${OUTPUT}
      outcome: \${{ steps.test.outcome }}
    steps:
${CHECKOUT}
${[prepare(false), ...toolchainSteps(top, settings)].join('\n      - ')}
      - name: Run the checks and the old tests
        id: test
        run: |
          ${COMMAND} github test
${upload('tested', '!cancelled()')}
${forCi(judgeJob(settings))}
  # Make this job a required check. It runs nothing from the pull request.
  ${GATE_JOB}:
${GATE_JOB_NAME}
    needs: [copy, tests${forCi(', judge')}]
    # GitHub counts a skipped job as one that passed.
    if: always()${forCi(MAY_PUSH)}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
${CHECKOUT}
${requireTrustedTarget(isCi ? '' : WHERE_REQUIRED)}
${download('tests', 'tested')}
        # The gate itself refuses missing results, unless the change is waived.
        continue-on-error: true
${forCi(`${download('judge', 'verdict', HAS_VERDICT)}\n`)}${prepare(isCi)}
${forCi(KEEP)}      - if: needs.copy.result != 'success'
        run: |
          echo "This change needs a ${COMMAND_COPY_FILE} that starts. Run: ao-evidence init --update" | tee -a "$GITHUB_STEP_SUMMARY"
          exit 1
      - if: needs.tests.outputs.outcome == 'success' && needs.tests.result != 'success'
        run: |
          echo "The checks passed, but a later step of the job tests did not. Read its log." | tee -a "$GITHUB_STEP_SUMMARY"
          exit 1
      - name: Gate the change${forCi('\n        env:\n          JUDGE_RESULT: ${{ needs.judge.result }}')}
        run: |
          ${COMMAND} github gate
      - name: Attach the review page
        if: \${{ !cancelled() }}
        continue-on-error: true
        uses: actions/upload-artifact@v7
        with:
          name: review.html
          path: \${{ runner.temp }}/review.html
          archive: false
          overwrite: true
          if-no-files-found: ignore
`;
}
