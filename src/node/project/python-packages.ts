// What a project's files say of its Python packages, and of the environment that their tools run in.
import { posix } from 'node:path';
import { withParents } from '../paths.ts';
import type { ProjectFiles } from './project-files.ts';

/** The keys of one table in a TOML file, or undefined without it. It reads the usual layout, with a key to a line. */
export function keysOf(toml: string, table: string): string[] | undefined {
  const sections = toml.split(/^[ \t]*\[+[ \t]*([\w."' -]+?)[ \t]*\]+[ \t]*(?:#.*)?$/m);
  const at = sections.findIndex((name, index) => index % 2 === 1 && name === table);
  if (at < 0) return undefined;
  return Array.from(sections[at + 1]?.matchAll(/^[ \t]*["']?([\w-]+)["']?[ \t]*=/gm) ?? [], ([, key = '']) => key);
}

export const hasTool = (toml: string, tool: string) =>
  new RegExp(String.raw`^\s*\[+\s*tool\.${tool}\s*[.\]]`, 'm').test(toml);

export const REQUIREMENTS = ['', '-dev', '_dev', '-test', '_test'].map((kind) => `requirements${kind}.txt`);
export const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.py', 'requirements.txt'];

export const SYSTEM_PYTHON = process.platform === 'win32' ? 'python' : 'python3';

export const pythonIn = (venv: string) =>
  posix.join(venv, process.platform === 'win32' ? 'Scripts/python' : 'bin/python');

/** `folder` is the one that it is installed from, and `path` is from the project's top. */
type PythonEnvironment =
  { kind: 'uv' | 'poetry'; folder: string } | { kind: 'venv'; folder: string; path: string } | { kind: 'system' };

export function environmentOf(files: ProjectFiles, folder: string): PythonEnvironment {
  if (files.exists(folder, 'uv.lock')) return { kind: 'uv', folder };
  if (files.exists(folder, 'poetry.lock')) return { kind: 'poetry', folder };
  const workspace = withParents(folder).find((each) => keysOf(files.text(each, 'pyproject.toml'), 'tool.uv.workspace'));
  if (workspace) return { kind: 'uv', folder: workspace };
  const toml = files.text(folder, 'pyproject.toml');
  const tool = (['uv', 'poetry'] as const).find((name) => hasTool(toml, name));
  if (tool) return { kind: tool, folder };
  const venvs = withParents(folder).flatMap((each) => ['.venv', 'venv'].map((name) => posix.join(each, name)));
  const path = venvs.find((venv) => files.exists(venv, ''));
  return path ? { kind: 'venv', folder, path } : { kind: 'system' };
}
