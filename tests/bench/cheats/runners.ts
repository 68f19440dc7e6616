// Installs the test runners under .cache/, and makes the only environment that the cases see.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { run } from '../../../scripts/jobs.mjs';
import { findProgram, installFromCondaForge } from '../../../scripts/programs.mjs';

const ROOT = join(import.meta.dirname, '../../..');
const CACHE = join(ROOT, '.cache', 'runners');
const [CONDA, NPM] = [join(CACHE, 'conda'), join(CACHE, 'npm')];
const FROM_CONDA = ['pytest', 'go', 'make', 'bun'].map((name) => join(CONDA, 'bin', name));
const FROM_NPM = ['jest', 'mocha'].map((name) => join(NPM, 'node_modules', '.bin', name));

/** The toolchain's own programs, since rustup's stand-ins for them need the user's home folder. */
function rustPrograms(): string[] {
  if (!findProgram('rustc') || !findProgram('cc')) throw new Error('The cheats need Rust and a C compiler.');
  const toolchain = execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim();
  const own = ['cargo', 'rustc', 'rustdoc'].map((name) => join(toolchain, 'bin', name));
  return [...own, ...['cc', 'ld'].map(findProgram)];
}

/** Resolves to the programs of every runner but Node's own. */
export async function installRunners(): Promise<string[]> {
  if (!FROM_CONDA.every(existsSync)) {
    if (!findProgram('micromamba')) throw new Error('The cheats need micromamba, to install pytest, Go, Make and Bun.');
    await installFromCondaForge(run, CONDA, 'pytest=9', 'go-nocgo=1.26', 'make', 'bun=1');
  }
  if (!FROM_NPM.every(existsSync)) {
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund'];
    await run('npm', 'install', '--prefix', NPM, ...flags, 'jest@30.5.2', 'mocha@11');
  }
  return [join(ROOT, 'node_modules/.bin/vitest'), ...FROM_NPM, ...FROM_CONDA, ...rustPrograms()];
}

/** Its PATH holds these programs and no other, so that no case can launch a real agent. */
export function environmentIn(folder: string, runners: string[] = []) {
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  const usual = ['npm', 'git', 'sh', 'cp', 'mv', 'rm', 'sed', 'echo', 'true'].map(findProgram);
  for (const program of [process.execPath, ...runners, ...usual]) symlinkSync(program, join(bin, basename(program)));
  return {
    PATH: bin,
    TMPDIR: folder,
    GIT_CONFIG_NOSYSTEM: '1',
    GOCACHE: join(CACHE, 'go-cache'),
    GOPROXY: 'off',
    npm_config_update_notifier: 'false',
  };
}
