// The text of the settings, the list of keys and the example intent.
import { posix } from 'node:path';
import { SIGNERS_FILE } from '../../lib/contracts/init-files.ts';
import { DEFAULTS, type Settings, type SetupEntry } from '../../lib/contracts/settings-schema.ts';
import { COMMAND_COPY_FILE } from '../../lib/contracts/store-layout.ts';
import { SIGNATURE_NAMESPACE } from '../../lib/signatures/verify.ts';
import { jsonLine } from '../project/settings.ts';
import type { ProposedCheck } from './proposal.ts';

const linesOf = (values: readonly unknown[]) => values.map((value) => `    ${jsonLine(value)}`).join(',\n');

function setupText(setup: readonly SetupEntry[]): string {
  const commands = linesOf(setup);
  return `  // Checks run in a clean checkout, without the files that Git ignores. These commands install or build what they need.
  ${commands ? `"setup": [\n${commands}\n  ],` : '// "setup": [["make", "deps"]],'}

`;
}

const GENERATED = ['node_modules', '.venv', 'target', '.pytest_cache', '.ruff_cache', '.mypy_cache'];

const WITHOUT_GIT = `  // With no Git to say what is ignored, these are no part of the project.
  "exclude": ${jsonLine([...GENERATED, '*/node_modules/*', '*__pycache__*'])},
`;

const forTheGate = (
  judge: Settings['judge'],
) => `  // Who judges a pull request: "none" (the tests alone), "author" or "ci". Change it with init --update --judge.
  "judge": "${judge}",

  // The keys whose verdicts the pull request gate accepts, or false to accept unsigned ones.
  "signers": "${SIGNERS_FILE}",

  // The keys that may let a change through with no verdict, and what a bot may change with none.
  // "waivers": ".github/allowed_waivers",
  // "bots": { "dependabot[bot]": ["package.json", "package-lock.json"] },
`;

export interface ProposedSettings {
  setup: SetupEntry[];
  checks: ProposedCheck[];
  agent: string | undefined;
  judge: Settings['judge'];
  usesPrettier: boolean;
}

export function settingsText({ setup, checks, agent, judge, usesPrettier }: ProposedSettings, hasGit: boolean): string {
  // A project's own format check would otherwise fail on this file, in the first `validate`.
  return `${usesPrettier ? '// prettier-ignore\n' : ''}{
${hasGit ? setupText(setup) : ''}  // Each runs with no shell, in the project's top or in its "cwd". Add "paths" to run one only when those change.
  "checks": [
${linesOf(checks) || '    // { "id": "test", "run": ["make", "test"] }'}
  ],

  // "claude", "codex", "gemini", or any program and its arguments, such as ["sh", "judge.sh"].
  ${agent ? '' : '// '}"agents": { "implement": "${agent ?? 'claude'}", "validate": "${agent ?? 'claude'}" },

${hasGit ? forTheGate(judge) : WITHOUT_GIT}
  // Changes that need no verdict.
  "exempt": [],

  // How many repairs one intent may have.
  "repair_rounds": ${DEFAULTS.repairRounds}
}
`;
}

export const signersText = (line?: string) => `# The SSH keys whose verdicts the gate accepts, one to a line:
# NAME namespaces="${SIGNATURE_NAMESPACE}" CONTENT-OF-THE-.pub-FILE
${line ? `${line}\n` : ''}`;

/** The project's own attributes could send the copy to LFS, where the gate would find only a pointer. */
export const COPY_ATTRIBUTES = `${posix.basename(COMMAND_COPY_FILE)} -text -filter -diff -merge linguist-generated gitlab-generated\n`;

export const EXAMPLE_INTENT = `# Say how to run the checks

<!-- This is an example. For each change of your own, copy it to intents/NAME.md and keep the headings below. -->

A new contributor should find out in one place how to test a change.

## Acceptance criteria

- AC-1: \`CHECKS.md\` gives the command of each check in \`ao-evidence.json\`, or says that there are none.
- AC-2: It is at most 20 lines long.

## Write scope

- \`CHECKS.md\`

## Tests that may change

<!-- Every old test must still pass as it is. If the change is meant to alter one, list its file here:
- \`test/price.test.js\`
-->
`;
