// Proposes checks from a project's own files. It runs nothing.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Warned } from '../../lib/create/options.ts';
import { cannotRead, codeOf } from '../system-errors.ts';

export interface ProposedCheck {
  id: string;
  run: string[];
}

function textOf(root: string, name: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(join(root, name)));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw cannotRead('', name, error);
  }
}

const packageSchema = z.object({
  scripts: z.record(z.string(), z.string().catch('')).catch({}),
  packageManager: z.string().catch(''),
});

const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const SCRIPTS = ['test', 'lint', 'typecheck', 'type-check', 'check'];
/** What `npm init` writes, and scripts that edit files or never end. */
const UNFIT = /no test specified|\s--(fix|write|watch|watchAll)(?!\S)/;

function npmChecks(root: string, warnings: string[]): ProposedCheck[] {
  const text = textOf(root, 'package.json');
  if (text === undefined) return [];
  let parsed: z.infer<typeof packageSchema>;
  try {
    parsed = packageSchema.parse(JSON.parse(text));
  } catch {
    warnings.push('package.json is not a JSON object in UTF-8, so no check was taken from it.');
    return [];
  }
  const locked = Object.entries(LOCK_FILES).find(([name]) => existsSync(join(root, name)))?.[1];
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(parsed.packageManager)?.[1] ?? locked ?? 'npm';
  return SCRIPTS.filter((id) => parsed.scripts[id]?.trim() && !UNFIT.test(parsed.scripts[id])).map((id) => ({
    id,
    // `bun test` is Bun's own runner, not the script.
    run: id === 'test' && manager !== 'bun' ? [manager, id] : [manager, 'run', id],
  }));
}

function pythonRunner(root: string): string[] {
  if (existsSync(join(root, 'uv.lock'))) return ['uv', 'run', 'python'];
  if (existsSync(join(root, 'poetry.lock'))) return ['poetry', 'run', 'python'];
  return [process.platform === 'win32' ? 'python' : 'python3'];
}

function pythonChecks(root: string): ProposedCheck[] {
  const text = textOf(root, 'pyproject.toml');
  if (text === undefined) return [];
  const isSetUp = (tool: string) => new RegExp(String.raw`^\s*\[+\s*tool\.${tool}\s*[.\]]`, 'm').test(text);
  const tools = [
    ['pytest'],
    ...[
      ['ruff', 'check'],
      ['mypy', '.'],
    ].filter(([tool = '']) => isSetUp(tool)),
  ];
  // Without -B Python writes __pycache__, and a check may not alter the change.
  return tools.map((words) => ({ id: words[0] ?? '', run: [...pythonRunner(root), '-B', '-m', ...words] }));
}

const BY_FILE: Record<string, ProposedCheck[]> = {
  'go.mod': [
    { id: 'go-test', run: ['go', 'test', './...'] },
    { id: 'go-vet', run: ['go', 'vet', './...'] },
  ],
  'Cargo.toml': [{ id: 'cargo-test', run: ['cargo', 'test'] }],
};

export function proposeChecks(root: string): { checks: ProposedCheck[] } & Warned {
  const warnings: string[] = [];
  const fixed = Object.entries(BY_FILE).flatMap(([name, checks]) => (existsSync(join(root, name)) ? checks : []));
  return { checks: [...npmChecks(root, warnings), ...pythonChecks(root), ...fixed], warnings };
}
