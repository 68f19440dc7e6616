// npm run bench -- [SUITE...] [--only WORDS] [--runs N]: prints the tables of the site's performance page, and
// with `cheats` those behind "What verification proves".
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { benchCheats } from './cheats/suite.ts';
import { benchCi } from './ci.ts';
import { benchCli } from './cli.ts';
import { benchCost } from './cost.ts';
import { benchEveryday } from './everyday.ts';
import { benchGate } from './gate.ts';
import { benchLibrary } from './library.ts';
import { isChosen, limits, type Figure } from './measure.ts';
import { benchPage } from './page.ts';
import { NODE, run } from './programs.ts';
import { benchRuntime } from './runtime.ts';
import { benchWorkflow } from './workflow.ts';

/** It gets the folder that all suites keep their data in, the most runs to make, and `--only`. */
type Suite = (folder: string, runs: number, only?: string) => Promise<Figure[]>;

/** For a suite that can only run whole: `--only` chooses it by these words. */
const whole =
  (suite: Suite, words: string): Suite =>
  async (folder, runs, only) =>
    isChosen(words, only) ? suite(folder, only ? runs : 1) : [];

const SUITES: Record<string, Suite> = {
  cli: benchCli,
  library: benchLibrary,
  page: benchPage,
  workflow: benchWorkflow,
  cost: benchCost,
  gate: benchGate,
  ci: benchCi,
  everyday: benchEveryday,
  runtime: whole(benchRuntime, 'memory recall, provenance verify'),
};

const NAMES = [...Object.keys(SUITES), 'cheats'];

function printTable(name: string, figures: Figure[]) {
  const cell = (value: number | undefined, unit: string) =>
    value === undefined ? '' : `${value.toFixed(unit === 's' ? 2 : 0)} ${unit}`;
  const rows = figures.map(({ work, ours, baseline, unit, ratio, target, met, runs }) => [
    work,
    cell(ours, unit),
    cell(baseline, unit),
    ratio?.toFixed(2) ?? '',
    target,
    target === 'none' ? '' : met ? 'yes' : 'no',
    runs ?? '',
  ]);
  const head = ['Work', 'Ours', 'Against', 'Ratio', 'Target', 'Met', 'Runs'];
  console.log(`\n${name}\n`);
  for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string' }, only: { type: 'string' } },
});
const runs = Number(values.runs ?? 5);
if (values.runs) limits.secondsPerWork = Infinity;
if (!Number.isInteger(runs) || runs < 1 || positionals.some((name) => !NAMES.includes(name))) {
  console.error(`Usage: npm run bench -- [${NAMES.join('|')}] [--only WORDS] [--runs N]`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}; Node ${run([NODE, '--version']).trim()}`);
const folder = mkdtempSync(join(tmpdir(), 'ao-evidence-bench-'));
try {
  let rows = 0;
  for (const name of positionals.length > 0 ? positionals : NAMES) {
    if (name === 'cheats') {
      rows += await benchCheats(folder, values.only);
      continue;
    }
    const figures = await SUITES[name](folder, runs, values.only);
    if (figures.length > 0) printTable(name, figures);
    rows += figures.length;
  }
  if (rows === 0) {
    console.error(`No work has "${values.only}" in its name.`);
    process.exitCode = 2;
  }
} finally {
  rmSync(folder, { recursive: true });
}
