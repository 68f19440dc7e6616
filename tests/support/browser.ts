import { findChromium } from '../../scripts/programs.mjs';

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
