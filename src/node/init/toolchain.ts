// What the workflow installs: the tools that the checks need, and the validators.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setupCommandOf, type Settings } from '../../lib/contracts/settings-schema.ts';

const action = (name: string, ...inputs: string[]) => `uses: actions/${name}\n        with: { ${inputs.join(', ')} }`;

/** GitHub's Ubuntu has Rust, Java, PHP and .NET already. No cache is restored, since a pull request could have written it. */
export function toolchainSteps(top: string, { setup, checks }: Settings): string[] {
  const programs = [...(setup || []).map(setupCommandOf), ...checks.map(({ run }) => run)].map(([name = '']) => name);
  const file = ['.nvmrc', '.node-version'].find((name) => existsSync(join(top, name)));
  const node = file ? `node-version-file: ${file}` : 'node-version: lts/*';
  const steps: [RegExp, string][] = [
    [/^(node|np[mx]|pnpm|yarn)$/, action('setup-node@v6', node, 'package-manager-cache: false')],
    [/^(pnpm|yarn)$/, 'run: npm install --global corepack && corepack enable'],
    [/^bun$/, 'run: npm install --global bun'],
    [/^deno$/, 'run: npm install --global deno'],
    [/^(python3?|pytest|poetry)$/, action('setup-python@v6', 'python-version: 3.x')],
    [/^uv$/, 'run: pipx install uv'],
    [/^poetry$/, 'run: pipx install poetry'],
    [/^go$/, action('setup-go@v6', 'go-version: stable', 'cache: false')],
  ];
  return steps.filter(([sign]) => programs.some((name) => sign.test(name))).map(([, step]) => step);
}

/** The versions are those that the presets were tried with. */
const VALIDATORS = {
  claude: { install: '@anthropic-ai/claude-code@2.1.358', secrets: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'] },
  codex: { install: '@openai/codex@0.177.4', secrets: ['CODEX_API_KEY'] },
  gemini: { install: '@google/gemini-cli@0.72.0', secrets: ['GEMINI_API_KEY'] },
};

/** A team installs a program of its own itself. */
export function validatorsOf({ agents }: Settings) {
  const presets = [agents.validate, agents.second].flatMap((agent) => {
    if (!agent || Array.isArray(agent)) return [];
    return typeof agent === 'string' ? agent : agent.preset;
  });
  return [...new Set(presets)].map((name) => VALIDATORS[name]);
}
