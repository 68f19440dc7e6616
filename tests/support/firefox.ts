import puppeteer from 'puppeteer-core';
import { findProgram } from '../../scripts/programs.mjs';

const QUIET = {
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  // The tests use 127.0.0.1, so whatever else Firefox might call has no address.
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.unified': false,
};

/** The system's Firefox, which Playwright cannot drive. */
export const firefox = {
  programs: ['firefox-esr'],
  async launch() {
    const executablePath = findProgram('firefox-esr');
    const browser = await puppeteer.launch({
      browser: 'firefox',
      executablePath,
      extraPrefsFirefox: QUIET,
      timeout: 0,
    });
    let page = await browser.newPage();
    return {
      goto: (url) => page.goto(url, { timeout: 0 }),
      evaluate: (expression) => page.evaluate(expression),
      pick: async (selector, files) => (await page.waitForSelector(selector, { timeout: 0 })).uploadFile(...files),
      newTab: async () => void (page = await browser.newPage()),
      close: () => browser.close(),
    };
  },
};
