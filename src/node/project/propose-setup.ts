// Proposes the commands that install a project's packages, from its lock files. It runs nothing.
// Each leaves the lock file alone, and refuses one that is stale. It runs `once` unless it builds from the project's source.
import { posix } from 'node:path';
import { uniqueBy } from '../../lib/collections.ts';
import type { SetupEntry } from '../../lib/contracts/settings-schema.ts';
import { withParents } from '../paths.ts';
import { hasLock, installFolderOf, installScriptsOf, isYarnBerry, managerOf, readPackage } from './node-packages.ts';
import type { ProjectFiles } from './project-files.ts';
import * as python from './python-packages.ts';

type Command = string[];

/** The `./` keeps a folder whose name starts with a dash from being taken for a flag. */
const asArgument = (path: string) => (path.startsWith('-') ? `./${path}` : path);
const inFolder = (flag: string, folder: string) => (folder === '.' ? [] : [flag, asArgument(folder)]);

const once = (run: Command): SetupEntry => ({ run, once: true });

/** Install scripts that are known to read none of the project's source. */
const BUILDS_NOTHING = /^(npx )?(husky|patch-package|simple-git-hooks|lefthook|only-allow|is-ci|true)\b[\w ./-]*$/;

function nodeSetup(files: ProjectFiles, packageFolder: string): SetupEntry[] {
  const folder = installFolderOf(files, packageFolder);
  const builds = (each: string) =>
    files.isListed(each, 'binding.gyp') ||
    installScriptsOf(readPackage(files, each)?.scripts).some((script) =>
      script.split(/\s*(?:&&|\|\|)\s*/).some((part) => !BUILDS_NOTHING.test(part)),
    );
  const packages = [...files.paths]
    .filter((path) => posix.basename(path) === 'package.json')
    .map((path) => posix.dirname(path));
  const install = nodeInstall(files, folder);
  return [packages.some((each) => builds(each) && installFolderOf(files, each) === folder) ? install : once(install)];
}

function nodeInstall(files: ProjectFiles, folder: string): Command {
  const manager = managerOf(files, folder);
  const byLock = (locked: string, unlocked: string) => (hasLock(files, folder, manager) ? locked : unlocked);
  switch (manager) {
    case 'npm':
      return ['npm', ...byLock('ci', 'install --no-save').split(' '), '--no-audit', ...inFolder('--prefix', folder)];
    case 'pnpm':
      return ['pnpm', ...inFolder('--dir', folder), 'install', byLock('--frozen-lockfile', '--no-lockfile')];
    case 'bun':
      return ['bun', 'install', byLock('--frozen-lockfile', '--no-save'), ...inFolder('--cwd', folder)];
    case 'yarn': {
      const flag = isYarnBerry(files, folder)
        ? byLock('--immutable', '--no-immutable')
        : byLock('--frozen-lockfile', '--no-lockfile');
      return ['yarn', ...inFolder('--cwd', folder), 'install', flag];
    }
  }
}

/** The usual names of the extras and groups that hold a project's tools. Others may be huge, or conflict. */
const forChecks = (names: string[] = []) => names.filter((name) => /^(dev|tests?|testing|lint|typing)$/.test(name));
const each = (flag: string, names: string[]) => names.flatMap((name) => [flag, name]);

/** An editable install of pure Python only points at the source. These tools compile some of it. */
const COMPILES = /maturin|scikit.build|meson|cython|setuptools.rust|pybind11|ext.modules|build\.py/i;

function pythonSetup(files: ProjectFiles, packageFolder: string): SetupEntry[] {
  const environment = python.environmentOf(files, packageFolder);
  if (environment.kind === 'system') return [];
  const { folder } = environment;
  const toml = files.text(folder, 'pyproject.toml');
  const entryFor = (run: Command) => (COMPILES.test(toml + files.text(folder, 'setup.py')) ? run : once(run));
  const keysOf = (table: string) => python.keysOf(toml, table);
  const extras = forChecks(keysOf('project.optional-dependencies') ?? keysOf('tool.poetry.extras'));
  const groups = forChecks(keysOf('dependency-groups'));
  switch (environment.kind) {
    case 'uv': {
      const locked = files.isListed(folder, 'uv.lock') ? ['--locked'] : [];
      const members = keysOf('tool.uv.workspace') ? ['--all-packages'] : [];
      const chosen = [...each('--extra', extras), ...each('--group', groups)];
      return [entryFor(['uv', 'sync', ...locked, ...members, ...chosen, ...inFolder('--directory', folder)])];
    }
    case 'poetry':
      return [
        entryFor(['poetry', ...inFolder('-C', folder), 'install', '--no-interaction', ...each('--extras', extras)]),
      ];
    case 'venv': {
      const lists = python.REQUIREMENTS.filter((name) => files.isListed(folder, name));
      const isPackage = keysOf('project') !== undefined || files.isListed(folder, 'setup.py');
      const own = (folder === '.' ? '.' : `./${folder}`) + (extras.length > 0 ? `[${extras.join(',')}]` : '');
      const wanted = [
        ...each(
          '-r',
          lists.map((name) => asArgument(posix.join(folder, name))),
        ),
        ...(isPackage ? ['-e', own] : []),
      ];
      const install = [python.pythonIn(environment.path), '-m', 'pip', 'install', '--quiet', ...wanted];
      return [
        once([python.SYSTEM_PYTHON, '-m', 'venv', asArgument(environment.path)]),
        ...(wanted.length > 0 ? [entryFor(install)] : []),
      ];
    }
  }
}

/** Where there is no lock file, `cargo test` would write one, and so alter the change. */
function cargoSetup(files: ProjectFiles, folder: string): Command[] {
  if (withParents(folder).some((above) => files.isListed(above, 'Cargo.lock'))) return [];
  return [['cargo', 'fetch', '--manifest-path', asArgument(posix.join(folder, 'Cargo.toml'))]];
}

/** The clean checkout does not keep `vendor`, so this runs each time. Only PHPUnit's check is known to need it. */
const composerSetup = (files: ProjectFiles, folder: string): Command[] =>
  files.text(folder, 'composer.json').includes('phpunit')
    ? [['composer', 'install', '--no-interaction', ...inFolder('--working-dir', folder)]]
    : [];

const KINDS = [
  { manifests: ['package.json'], propose: nodeSetup },
  { manifests: python.PYTHON_MANIFESTS, propose: pythonSetup },
  { manifests: ['Cargo.toml'], propose: cargoSetup },
  { manifests: ['composer.json'], propose: composerSetup },
];

/** `folders` are those in which checks run. Each belongs to the nearest package of each kind, at it or above it. */
export function proposeSetup(files: ProjectFiles, folders: readonly string[]): SetupEntry[] {
  const commands = KINDS.flatMap(({ manifests, propose }) =>
    folders.flatMap((folder): SetupEntry[] => {
      const nearest = withParents(folder).find((above) => manifests.some((name) => files.isListed(above, name)));
      return nearest ? propose(files, nearest) : [];
    }),
  );
  return uniqueBy(commands, (command) => JSON.stringify(command));
}
