// Times one drop in a Chromium of its own, so that no run warms another and the peak memory is that run's.
import { buildSync } from 'esbuild';
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright';
import { launchOptions } from '../support/browser.ts';
import { writeFiles } from '../support/on-disk.ts';
import { drop } from '../support/page.ts';
import { serve } from '../support/serve.ts';

function installStopwatch() {
  let [start, longestTask] = [Infinity, 0];
  addEventListener('drop', () => (start = performance.now()), { capture: true });
  new PerformanceObserver((tasks) => {
    for (const task of tasks.getEntries())
      if (task.startTime + task.duration > start) longestTask = Math.max(longestTask, task.duration);
  }).observe({ type: 'longtask' });
  window.timing = new Promise((finish) => {
    const watcher = new MutationObserver(() => {
      const result = document.querySelector('[data-outcome]');
      if (!result) return;
      watcher.disconnect();
      const seconds = (performance.now() - start) / 1000;
      // The tasks that lay the result out are reported a little later.
      setTimeout(() => finish({ seconds, longestTask, said: `${result.dataset.outcome} ${result.textContent}` }), 500);
    });
    watcher.observe(document, { subtree: true, childList: true });
  });
}

/** The largest resident size that any renderer reached. Linux only. */
async function peakMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peakOf = ({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1]) * 1024;
  return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(peakOf)) / 1e6;
}

async function timeDrop(address, paths, expected) {
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ serviceWorkers: 'block' });
    await page.addInitScript(installStopwatch);
    await page.goto(address, { waitUntil: 'networkidle' });
    await drop(page, paths);
    const { said, ...timing } = await page.evaluate(() => window.timing);
    if (!expected.test(said)) throw new Error(`Expected ${expected} for ${paths.at(-1)}, and the page said: ${said}`);
    return { ...timing, megabytes: await peakMegabytes(browser) };
  } finally {
    await browser.close();
  }
}

export async function openStopwatch(dataFolder) {
  const [script] = buildSync({
    entryPoints: [`${import.meta.dirname}/baselines.ts`],
    bundle: true,
    write: false,
  }).outputFiles;
  writeFiles(`${dataFolder}/bare`, { 'index.html': '<body><script src="bare.js"></script>', 'bare.js': script.text });
  const [site, bare] = [await serve('dist'), await serve(`${dataFolder}/bare`)];
  return {
    ours: (paths, expected) => () => timeDrop(`${site.origin}/verify/`, paths, expected),
    bare: (path, files) => () => timeDrop(bare.origin, [path], new RegExp(`^hashed ${files} files`)),
    close: () => [site, bare].forEach((server) => server.close()),
  };
}
