import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readSettings, SETTINGS_FILE, type Settings } from '../lib/contracts/settings.ts';

/** The working copy's settings for the project around the current folder, if it has any. */
export function nearbySettings(folder = process.cwd()): Settings | undefined {
  const file = join(folder, SETTINGS_FILE);
  if (existsSync(file)) return readSettings(readFileSync(file));
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isTop ? undefined : nearbySettings(dirname(folder));
}
