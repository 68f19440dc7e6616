import { expect } from '@playwright/test';
import { spawn } from 'node:child_process';
import { globSync } from 'node:fs';
import { listen } from './host.ts';

async function freePort() {
  using server = await listen(() => {});
  return new URL(server.origin).port;
}

/** WebKitGTK's MiniBrowser through WebDriver. It has no telemetry or updater, and needs a display. */
export const webkit = {
  programs: ['WebKitWebDriver', 'xvfb-run', 'xauth'],
  async launch() {
    const port = await freePort();
    const command = ['-a', 'WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`];
    const driver = spawn('xvfb-run', command, { detached: true, stdio: 'ignore' });
    // The negative id names the group: the display, the driver and the browser.
    const stop = () => process.kill(-driver.pid);

    async function call(method, path, body = undefined) {
      const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
      const { value } = await response.json();
      if (!response.ok) throw new Error(`WebDriver ${path}: ${value.error} ${value.message}`);
      return value;
    }

    async function newSession() {
      await expect(() => call('GET', '/status')).toPass({ timeout: 160_000 });
      const [binary] = globSync(['/usr/lib/*/webkit2gtk-*/MiniBrowser', '/usr/libexec/webkit2gtk-*/MiniBrowser']);
      const alwaysMatch = {
        'webkitgtk:browserOptions': { binary, args: ['--automation'] },
        timeouts: { implicit: 60_000 },
      };
      return `/session/${(await call('POST', '/session', { capabilities: { alwaysMatch } })).sessionId}`;
    }

    const session = await newSession().catch((error) => {
      stop();
      throw error;
    });
    return {
      goto: (url) => call('POST', `${session}/url`, { url }),
      evaluate: (expression) => call('POST', `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      async pick(selector, files) {
        const [id] = Object.values(
          await call('POST', `${session}/element`, { using: 'css selector', value: selector }),
        );
        await call('POST', `${session}/element/${id}/value`, { text: files.join('\n') });
      },
      async newTab() {
        const { handle } = await call('POST', `${session}/window/new`, { type: 'tab' });
        await call('POST', `${session}/window`, { handle });
      },
      close: () => call('DELETE', session).finally(stop),
    };
  },
};
