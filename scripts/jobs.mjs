// Runs programs for the launcher, several at a time.
import { spawn } from 'node:child_process';

/** @typedef {(program: string, ...args: string[]) => Promise<void>} Run */

/** @param {boolean} holdOutput @returns {Run} */
function runner(holdOutput) {
  return (program, ...args) =>
    new Promise((resolve, reject) => {
      const command = [program, ...args].join(' ');
      const stdio = holdOutput ? ['ignore', 'pipe', 'pipe'] : 'inherit';
      const child = spawn(program, args, {
        stdio: /** @type {import('node:child_process').StdioOptions} */ (stdio),
        shell: process.platform === 'win32',
      });
      const started = Date.now();
      /** @type {Buffer[]} */
      const output = [];
      for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => output.push(chunk));
      child.on('error', (error) => reject(new Error(`Could not run ${program}: ${error.message}`)));
      child.on('close', (status) => {
        const seconds = Math.round((Date.now() - started) / 1000);
        if (holdOutput) process.stdout.write(`\n── ${command} (${seconds} s)\n${Buffer.concat(output)}`);
        if (status === 0) resolve();
        else reject(new Error(`Failed: ${command}`));
      });
    });
}

/** Runs a program on the terminal. */
export const run = runner(false);

/** Runs a program beside others. Its output is printed in one piece when it ends. */
export const runAside = runner(true);

/** Waits for every job, so that one failure neither hides another nor leaves a program running. */
export async function together(/** @type {Promise<unknown>[]} */ ...jobs) {
  const results = await Promise.allSettled(jobs);
  const errors = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length > 0) throw new Error([...new Set(errors.flatMap(({ message }) => message.split('\n')))].join('\n'));
}
