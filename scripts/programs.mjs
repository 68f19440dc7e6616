import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** @param {string} name */
export function findProgram(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Undefined leaves the choice to Playwright, which then uses its own download. */
export function findChromium() {
  return process.env.CHROMIUM_PATH ?? findProgram('chromium');
}
