import { findChromium, findTestChromium } from '../../scripts/programs.mjs';

export const launchOptions = {
  executablePath: findChromium(),
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
  // Without a UTF-8 locale Chromium cannot open a dropped file whose name is not ASCII.
  env: { ...process.env, LANG: 'C.UTF-8' },
};

/**
 * For tests that only read pages. A context that is kept has the site's scripts compiled already, and those of axe and
 * Playwright run too briefly to repay the optimising compiler.
 */
export const readingOptions = {
  reuseContext: true,
  launchOptions: {
    ...launchOptions,
    executablePath: findTestChromium(),
    args: [...launchOptions.args, '--js-flags=--max-optimized-bytecode-size=0 --single-threaded-gc'],
  },
};
