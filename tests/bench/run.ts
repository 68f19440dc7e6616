// npm run bench -- [page|cli] [--runs N] [--only WORDS]: prints the tables of the site's performance page.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { benchCli } from './cli.ts';
import { benchPage } from './page.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, only: { type: 'string' } },
});
const SUITES = { page: benchPage, cli: benchCli };

function printTable(rows) {
  const figure = (value, unit) => (value === undefined ? '' : `${value.toFixed(unit === 's' ? 2 : 0)} ${unit}`);
  console.log('| Work | Ours | Against | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- |');
  for (const { work, ours, baseline, unit, ratio, target, met } of rows) {
    const cells = [
      work,
      figure(ours, unit),
      figure(baseline, unit),
      ratio?.toFixed(2) ?? '',
      target,
      target === 'none' ? '' : met ? 'yes' : 'no',
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
}

console.log(
  `${availableParallelism()} cores of ${cpus()[0].model}; Node ${process.versions.node}; medians of ${values.runs} runs`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const data = mkdtempSync(join(tmpdir(), 'ao-evidence-bench-'));
  try {
    const rows = await SUITES[name](data, Number(values.runs), values.only);
    console.log(`\n${name}\n`);
    printTable(rows);
  } finally {
    rmSync(data, { recursive: true });
  }
}
