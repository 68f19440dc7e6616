// Times recall and the ledger's verifier as whole processes, by the processor time that they use.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { edgeOf, ledgerLines } from '../support/ledger.ts';
import { topicPage, writeReviewed } from '../support/memory.ts';
import type { Figure } from './cli.ts';

const CLI = fileURLToPath(new URL('../../build/cli.cjs', import.meta.url));

const USAGE = `
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == 'darwin' else 1024) / 1e6, file=sys.stderr)
`;

/** The median run of a command, which must print what is expected. */
function measure(args: string[], expected: RegExp, runs: number) {
  const all = Array.from({ length: runs }, () => {
    const { status, stdout, stderr } = spawnSync('python3', ['-c', USAGE, process.execPath, CLI, ...args], {
      encoding: 'utf8',
    });
    if (status !== 0 || !expected.test(stdout)) throw new Error(`${args.join(' ')} gave: ${stdout}${stderr}`);
    const [seconds, megabytes] = stderr.split(' ').map(Number);
    return { seconds, megabytes };
  });
  return all.sort((a, b) => a.seconds - b.seconds)[Math.floor(runs / 2)];
}

async function recall(folder: string, runs: number): Promise<Figure[]> {
  // 5,000 made-up words, the first far more often than the last, as in real text.
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const words = (count: number) =>
    Array.from({ length: count }, () => `w${Math.floor(5000 ** random()).toString(36)}x`).join(' ');
  for (let index = 1; index < 2000; index++) {
    const text = topicPage({ title: words(6), description: words(15), applicability: words(30), action: words(200) });
    await writeReviewed(folder, `page-${index}.md`, text);
  }
  await writeReviewed(folder, 'money.md', topicPage());
  const intent = `Round the invoice total to cents, after tax and discounts. ${words(20)}`;
  const { seconds } = measure(['memory', 'recall', intent, '--memory', folder], /money\.md/, runs);
  return [
    { work: 'memory recall, 2,000 reviewed pages', ours: seconds, unit: 's', target: 'under 1 s', met: seconds < 1 },
  ];
}

function verifyLedger(folder: string, records: number, runs: number) {
  function* edges() {
    for (let index = 0; index < records; index++)
      yield edgeOf(`decision-${index}`, `src/file-${index}.js`, { evidence_ref: `docs/${index}.md` });
  }
  const path = join(folder, `${records}.jsonl`);
  const file = openSync(path, 'w');
  for (const line of ledgerLines(edges())) writeFileSync(file, line);
  closeSync(file);
  return measure(['provenance', 'verify', '--ledger', path], new RegExp(`intact \\(${records} `), Math.min(runs, 3));
}

function ledger(folder: string, runs: number): Figure[] {
  const [small, large] = [100_000, 1_000_000].map((records) => verifyLedger(folder, records, runs));
  const against = (what: string, key: keyof typeof small, unit: Figure['unit'], most: number): Figure => {
    const [work, ratio] = [`provenance verify, ${what} for 1,000,000 records`, large[key] / small[key]];
    return {
      work,
      ours: large[key],
      baseline: small[key],
      unit,
      target: `at most ${most} × 100,000 records`,
      ratio,
      met: ratio <= most,
    };
  };
  return [against('time', 'seconds', 's', 12), against('peak memory', 'megabytes', 'MB', 1.5)];
}

export async function benchRuntime(dataFolder: string, runs: number): Promise<Figure[]> {
  mkdirSync(dataFolder, { recursive: true });
  const folder = mkdtempSync(join(dataFolder, 'runtime-'));
  try {
    return [...(await recall(folder, runs)), ...ledger(folder, runs)];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
