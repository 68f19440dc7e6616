// Behind every npm script: gets a Node that Astro runs on, the packages and the browsers, then runs the task.
// It has to start on Node 20 before anything is installed, so it is plain JavaScript with no dependencies.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findChromium, findProgram } from './programs.mjs';

const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
const isRoot = process.getuid?.() === 0;

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(1);
}

/** @param {string} program @param {string[]} args */
function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', shell: process.platform === 'win32' });
  if (error) stop(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** The folder of a Node that Astro 7 accepts. */
function nodeFolder() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major >= 24 || (major === 22 && minor >= 23)) return dirname(process.execPath);
  const prefix = join(ROOT, '.cache', 'node');
  if (!existsSync(join(prefix, 'bin', 'node'))) {
    if (!findProgram('micromamba')) stop(`Install Node 24 to build the site: this is Node ${process.versions.node}.`);
    run('micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'nodejs=24');
  }
  return join(prefix, 'bin');
}

function installPackages() {
  const stamp = join('node_modules', '.installed-from');
  const lock = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  run('npm', 'ci', '--include=dev', '--ignore-scripts');
  writeFileSync(stamp, lock);
}

/** @param {string[]} packages */
function installDebianPackages(packages) {
  process.env.DEBIAN_FRONTEND = 'noninteractive';
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages);
}

/** The programs that tests drive, each with its Debian package. */
const TEST_PROGRAMS = {
  git: 'git',
  zip: 'zip',
  python3: 'python3',
  'firefox-esr': 'firefox-esr',
  WebKitWebDriver: 'webkit2gtk-driver',
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
};

function installTestPrograms() {
  const lacking = Object.entries(TEST_PROGRAMS).flatMap(([program, name]) => (findProgram(program) ? [] : [name]));
  if (isRoot && findProgram('apt-get')) {
    if (!findChromium()) lacking.push('chromium');
    if (lacking.length) installDebianPackages(lacking);
  } else if (!findChromium()) {
    run('playwright', 'install', 'chromium');
  }
}

const buildPackage = () => run('node', 'scripts/build-package.mjs');

function build() {
  buildPackage();
  run('astro', 'build');
}

/** @type {Record<string, (args: string[]) => void>} */
const TASKS = {
  start(args) {
    build();
    run('astro', 'preview', ...args);
  },
  dev: (args) => run('astro', 'dev', ...args),
  build,
  addresses() {
    process.env.ADD_ADDRESSES = '1';
    build();
  },
  test() {
    installTestPrograms();
    build();
    run('vitest', 'run');
    run('playwright', 'test');
  },
  'test:unit'(args) {
    buildPackage();
    run('vitest', 'run', ...args);
  },
  'test:e2e'(args) {
    installTestPrograms();
    build();
    run('playwright', 'test', ...args);
  },
  check() {
    run('astro', 'sync');
    run('eslint', '.');
    run('prettier', '--check', '.');
    run('astro', 'check', '--minimumSeverity', 'warning');
  },
  format: () => run('prettier', '--write', '--log-level', 'warn', '.'),
  bench(args) {
    installTestPrograms();
    build();
    run('node', 'tests/bench/run.ts', ...args);
  },
};

const [name = '', ...args] = process.argv.slice(2);
const task = TASKS[name] ?? stop(`Unknown task "${name}". The tasks are: ${Object.keys(TASKS).join(', ')}.`);
process.chdir(ROOT);
// The tests run the packed command on the Node that the user has, which may be older than the one Astro gets.
process.env.LAUNCH_NODE = process.execPath;
process.env.PATH = [join(ROOT, 'node_modules', '.bin'), nodeFolder(), process.env.PATH].join(delimiter);
process.env.ASTRO_TELEMETRY_DISABLED = '1';
installPackages();
task(args);
