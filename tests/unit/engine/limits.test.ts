import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { THOROUGH } from '../../support/runs.ts';

const HEAP_MEGABYTES = 768;
const RESIDENT_MEGABYTES = 1536;
/** The cap is on processor time, which a busy machine does not use up. */
const PROCESSOR_SECONDS = 60;
const WAIT_MILLISECONDS = 600_000;
vi.setConfig({ testTimeout: WAIT_MILLISECONDS });

const scratch = mkdtempSync(join(tmpdir(), 'limits-'));
const outfile = join(scratch, 'cases.mjs');

beforeAll(async () => {
  const entryPoints = [join(import.meta.dirname, 'limit-cases.ts')];
  // Some packages are CommonJS.
  const banner = { js: `import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);` };
  await build({
    entryPoints,
    banner,
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
  });
});
afterAll(() => rmSync(scratch, { recursive: true }));

async function run(name: string, over: number) {
  const command = [process.execPath, `--max-old-space-size=${HEAP_MEGABYTES}`, outfile, name, String(over)];
  const capped = ['-c', `ulimit -t ${PROCESSOR_SECONDS} && exec "$@"`, 'sh', ...command];
  const { stdout } = await promisify(execFile)('sh', capped, { timeout: WAIT_MILLISECONDS });
  const { megabytes, ...result } = JSON.parse(stdout);
  expect(megabytes).toBeLessThan(RESIDENT_MEGABYTES);
  return result;
}

test.each([
  ['size of a manifest', '256 MiB'],
  ['JSON size', '16 MiB'],
  ['JSON values', '6,000,000 values'],
  ['JSON depth', '64 levels'],
  ...(THOROUGH > 1 ? [['files in a tar', '1,000,000 files']] : []),
  ['files in a folder', '1,000,000 files'],
  ['bytes in a tar', '64 GiB'],
  ['bytes in a folder', '64 GiB'],
  ['length of a path', '64 KiB'],
  ['length of all paths', '256 MiB'],
  ['depth of a path in a tar', '2,048 levels'],
  ['depth of a path in a manifest', '2,048 levels'],
])('%s: one past the limit is refused, naming %s', async (name, limit) => {
  const { problems, refusal } = await run(name, 1);
  expect(refusal).toContain(limit);
  expect(problems.filter((problem: string) => !problem.startsWith('unchecked'))).toEqual([]);
});

test.each([
  'size of a manifest',
  'JSON size',
  'JSON depth',
  'bytes in a tar',
  'length of a path',
  'depth of a path in a tar',
  'depth of a path in a manifest',
  ...(THOROUGH > 1 ? ['files in a tar', 'files in a folder', 'length of all paths'] : []),
])('%s: at the limit the chain is consistent', async (name) => {
  expect(await run(name, 0)).toEqual({ problems: [] });
});
