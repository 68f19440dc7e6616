// Proposes checks for each package of a project, from its own files. It runs nothing.
import { posix } from 'node:path';
import { someQuoted } from '../../lib/wording.ts';
import { withParents } from '../paths.ts';
import type { ProjectFiles } from '../project/project-files.ts';
import * as python from '../project/python-packages.ts';
import { nodeChecks } from './node-checks.ts';
import { Proposal } from './proposal.ts';

/** A package in such a folder is someone else's, a sample, or a test's input. */
const NOT_OWN =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[_-]party|(__)?fixtures?(__)?|testdata|(__)?tests?(__)?|examples?|samples?|templates?)(\/|$)/;

/** The top comes first, and each folder before those inside it. */
function foldersWith(files: ProjectFiles, manifests: readonly string[], passedOver: Set<string>): string[] {
  const paths = [...files.paths].filter((path) => manifests.includes(posix.basename(path)) && files.exists('.', path));
  const folders = new Set(paths.map((path) => posix.dirname(path)).sort());
  const isTop = folders.delete('.');
  for (const folder of folders) {
    if (!NOT_OWN.test(folder)) continue;
    folders.delete(folder);
    if (!folder.includes('node_modules')) passedOver.add(folder);
  }
  return [...(isTop ? ['.'] : []), ...folders];
}

function pythonOf(files: ProjectFiles, folder: string): string[] {
  const environment = python.environmentOf(files, folder);
  switch (environment.kind) {
    // Otherwise `uv run` may rewrite the lock file, and would undo the choices of `setup`.
    case 'uv':
      return ['uv', 'run', '--no-sync', 'python'];
    case 'poetry':
      return ['poetry', 'run', 'python'];
    case 'venv':
      return [posix.relative(folder, python.pythonIn(environment.path))];
    case 'system':
      return [python.SYSTEM_PYTHON];
  }
}

const PYTEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;

/** What to give mypy, or undefined if it is not set up. A path would override the files that its settings name. */
function mypyArguments(files: ProjectFiles, folder: string): string[] | undefined {
  const tables = { 'mypy.ini': 'mypy', '.mypy.ini': 'mypy', 'pyproject.toml': 'tool.mypy', 'setup.cfg': 'mypy' };
  const keys = Object.entries(tables).map(([name, table]) => python.keysOf(files.text(folder, name), table));
  const inForce = keys.find(Boolean);
  if (!inForce) return python.hasTool(files.text(folder, 'pyproject.toml'), 'mypy') ? ['.'] : undefined;
  return inForce.some((key) => ['files', 'packages', 'modules'].includes(key)) ? [] : ['.'];
}

function pythonChecks(files: ProjectFiles, folders: readonly string[], proposal: Proposal) {
  const testFiles = [...files.paths].filter((path) => PYTEST_FILE.test(path));
  const tested = new Set(testFiles.map((path) => withParents(path).find((folder) => folders.includes(folder))));
  for (const folder of folders) {
    const toml = files.text(folder, 'pyproject.toml');
    // Without -B Python writes __pycache__, and a check may not alter the change.
    const add = (tool: string, ...rest: string[]) =>
      proposal.add(
        folder,
        tool,
        [...pythonOf(files, folder), '-B', '-m', tool, ...rest],
        tool === 'pytest' ? {} : { tests: [] },
      );
    if (tested.has(folder) || (folder === '.' && toml && tested.size === 0)) add('pytest', '--junitxml={report}');
    const hasRuff =
      python.hasTool(toml, 'ruff') || ['ruff.toml', '.ruff.toml'].some((name) => files.exists(folder, name));
    // Either of Ruff's settings `fix` and `fix-only` makes it edit files.
    if (hasRuff) add('ruff', 'check', '--no-fix', '--no-fix-only');
    const mypy = mypyArguments(files, folder);
    if (mypy) add('mypy', ...mypy);
  }
}

function goChecks(folders: readonly string[], proposal: Proposal) {
  for (const folder of folders) {
    // Only with -v does Go name each test, so that they can be counted.
    proposal.add(folder, 'go-test', ['go', 'test', '-v', './...']);
    proposal.add(folder, 'go-vet', ['go', 'vet', './...'], { tests: [] });
  }
}

function cargoChecks(files: ProjectFiles, folders: readonly string[], proposal: Proposal) {
  const isWorkspace = (folder: string) => /^\s*\[workspace[.\]]/m.test(files.text(folder, 'Cargo.toml'));
  for (const folder of folders) {
    const workspace = withParents(folder).find(isWorkspace);
    if (workspace && workspace !== folder && !files.isListed(folder, 'Cargo.lock')) continue;
    // Cargo would stop at the first program whose tests fail, and leave the rest uncounted.
    const run = ['cargo', 'test', '--no-fail-fast', ...(workspace === folder ? ['--workspace'] : [])];
    proposal.add(folder, 'cargo-test', run);
  }
}

/** A folder that also has a package.json gets its checks from there. */
function denoChecks(files: ProjectFiles, folders: readonly string[], proposal: Proposal) {
  for (const folder of folders.filter((each) => !files.isListed(each, 'package.json'))) {
    // The task knows which permissions the tests need.
    const task = /"test"\s*:\s*"(.*?)"/.exec(files.text(folder, 'deno.json') || files.text(folder, 'deno.jsonc'))?.[1];
    const command = task ? ['deno', 'task', 'test'] : ['deno', 'test'];
    const takesReport = !task || /^deno test(?!.*(junit| -- ))[\w ./=,*-]*$/.test(task);
    proposal.add(folder, 'deno-test', takesReport ? [...command, '--junit-path={report}'] : command);
  }
}

/** Each of these tools also tests the modules in the folders below its own. */
function otherChecks(files: ProjectFiles, foldersOf: (...manifests: string[]) => string[], proposal: Proposal) {
  function add(id: string, manifests: string[], command: string, report?: string) {
    const folders = foldersOf(...manifests);
    for (const folder of folders.filter((each) => !folders.some((above) => withParents(each).includes(above, 1)))) {
      const [program = '', ...rest] = command.split(' ');
      // Maven and Gradle projects often bring a wrapper, `mvnw` or `gradlew`.
      const run = [files.isListed(folder, `${program}w`) ? `./${program}w` : program, ...rest];
      proposal.add(folder, id, run, report ? { report: [posix.join(folder, '**', report)] } : {});
    }
  }
  add('maven-test', ['pom.xml'], 'mvn --batch-mode --fail-at-end clean test', 'target/surefire-reports/TEST-*.xml');
  const gradle = ['settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'];
  // Gradle would otherwise skip tests that it has run before.
  add('gradle-test', gradle, 'gradle cleanTest test --continue --no-build-cache', 'build/test-results/**/*.xml');
  const phpunit = ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'];
  add('php-test', phpunit, 'php vendor/bin/phpunit --do-not-cache-result --log-junit {report}');
  // .NET writes JUnit XML only with a further package.
  const solutions = [...files.paths].filter((path) => /\.slnx?$/.test(path)).map((path) => posix.basename(path));
  add('dotnet-test', solutions, 'dotnet test');
}

/** No check has `paths`, since a change to one package can break the tests of another. */
export function proposeChecks(files: ProjectFiles): Proposal {
  const [proposal, passedOver] = [new Proposal(), new Set<string>()];
  const foldersOf = (...manifests: string[]) => foldersWith(files, manifests, passedOver);
  nodeChecks(files, foldersOf('package.json'), proposal);
  pythonChecks(files, foldersOf(...python.PYTHON_MANIFESTS), proposal);
  goChecks(foldersOf('go.mod'), proposal);
  cargoChecks(files, foldersOf('Cargo.toml'), proposal);
  denoChecks(files, foldersOf('deno.json', 'deno.jsonc'), proposal);
  otherChecks(files, foldersOf, proposal);
  if (passedOver.size > 0) {
    const folders = someQuoted([...passedOver]);
    proposal.warnings.push(
      `No check was taken from ${folders}: such a folder seldom holds a package of the project’s own.`,
    );
  }
  return proposal;
}
