// The GitHub workflow. The action has no published address, and a made-up one could be registered by a stranger.
import { EvidenceError } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';

export const ACTION_VARIABLES = { repository: 'AO_EVIDENCE_REPOSITORY', ref: 'AO_EVIDENCE_REF' } as const;

export function requireActionAddress(address: string) {
  if (/^[A-Za-z0-9][\w-]*(\/[\w.-]+)+@\w[\w./+-]*$/.test(address)) return;
  throw new EvidenceError('request.invalid', `${quote(address)} is not the address of an action.`, {
    hint: 'Give OWNER/REPOSITORY@COMMIT: your copy of agentops-evidence on GitHub, and the commit to use.',
  });
}

const CHECKOUT = `      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
`;

const variable = (name: string) => `\${{ vars.${name} }}`;

/** Without the first step an empty variable would check out, and run, the pull request itself. */
const FROM_VARIABLES = `      # Two repository variables name your copy of agentops-evidence. Or replace these steps with a checkout that has
      # fetch-depth 0, and one step that uses the action by its address.
      - if: vars.${ACTION_VARIABLES.repository} == '' || vars.${ACTION_VARIABLES.ref} == ''
        run: |
          echo '::error::Set the variables ${ACTION_VARIABLES.repository} (owner/name) and ${ACTION_VARIABLES.ref} (a commit) to your copy of agentops-evidence.'
          exit 2
      - uses: actions/checkout@v5
        with:
          repository: ${variable(ACTION_VARIABLES.repository)}
          ref: ${variable(ACTION_VARIABLES.ref)}
          path: ao-evidence-action
          persist-credentials: false
${CHECKOUT}          path: project
      - uses: ./ao-evidence-action
        with:
          working-directory: project
`;

export function workflowText(action: string | undefined): string {
  return `name: Evidence

on:
  pull_request:
    # An edit may change the target branch, or the review links in the description.
    types: [opened, synchronize, reopened, edited]
  merge_group:

permissions:
  contents: read

jobs:
  evidence:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
${action ? `${CHECKOUT}      - uses: ${action}\n` : FROM_VARIABLES}`;
}
