// The GitHub workflow. Whatever an event says reaches a script as a variable or a file, and never as part of its code.
import { COMMAND_COPY_FILE } from '../../lib/contracts/store-layout.ts';
import { invalidRequest } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';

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

const START = `name: Evidence

on:
  pull_request:
    # An edit may change the target branch, or the review links in the description.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read

jobs:`;

const CHECKOUT = `      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false`;

export const workflowWithAction = (action: string) => `${START}
  ${GATE_JOB}:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
${CHECKOUT}
      - uses: ${action}
`;

export const WORKFLOW_WITH_COPY = `${START}
  # A copy that cannot start would stop every later change. This runs the pull request's code, so it has its own job.
  copy:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          sparse-checkout: ${COMMAND_COPY_FILE.replace(/\/[^/]*$/, '')}
          persist-credentials: false
      - name: Start the change's copy of the command
        shell: bash
        run: |
          git cat-file blob "$GITHUB_SHA:${COMMAND_COPY_FILE}" > "$RUNNER_TEMP/copy.cjs"
          version=$(node "$RUNNER_TEMP/copy.cjs" --version)
          [[ $version =~ ^[0-9]+[.][0-9]+[.][0-9]+ ]]

  # Make this job a required check. It runs nothing from the pull request.
  ${GATE_JOB}:
    needs: copy
    # GitHub counts a skipped job as one that passed.
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
${CHECKOUT}
      - name: Gate the change with the target's copy of the command
        shell: bash
        env:
          COPY: ${COMMAND_COPY_FILE}
          COPY_RESULT: \${{ needs.copy.result }}
          BRANCH: \${{ github.event.pull_request.base.ref }}
          QUEUE_BASE: \${{ github.event.merge_group.base_sha }}
          AUTHOR: \${{ github.event.pull_request.user.login }}
        run: |
          say() { echo "::$1::$2"; printf '%s\\n\\n' "$2" >> "$GITHUB_STEP_SUMMARY"; }
          target=\${QUEUE_BASE:-$(git show-ref --verify --hash "refs/remotes/origin/$BRANCH")}
          in_target=$(git ls-tree "$target" "$COPY")
          if [ "$COPY_RESULT" != success ]; then
            say error "This change needs a $COPY that starts. Run: ao-evidence init --update"
            exit 1
          elif [ -z "$in_target" ]; then
            say warning "Nothing was judged: this change adds the gate. Review all of it yourself."
            exit 0
          fi

          git cat-file blob "$target:$COPY" > "$RUNNER_TEMP/gate.cjs"
          node -p 'require(process.env.GITHUB_EVENT_PATH).pull_request?.body ?? ""' > "$RUNNER_TEMP/description"
          status=0
          node "$RUNNER_TEMP/gate.cjs" gate pr --base "$target" --head "$GITHUB_SHA" \${AUTHOR:+"--author=$AUTHOR"} \\
            --evidence - --markdown --github-annotations --html "$RUNNER_TEMP/review.html" \\
            < "$RUNNER_TEMP/description" > "$RUNNER_TEMP/summary" 2> "$RUNNER_TEMP/errors" || status=$?
          cat "$RUNNER_TEMP/errors" >&2
          [ -s "$RUNNER_TEMP/summary" ] || sed 's/^/    /' "$RUNNER_TEMP/errors" > "$RUNNER_TEMP/summary"
          cat "$RUNNER_TEMP/summary" >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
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
