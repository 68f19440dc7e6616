import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readSettings, SETTINGS_FILE } from '../../lib/contracts/settings.ts';

/** A path that the settings of the project around the current folder give, if it has settings and they give one. */
export function pathInSettings(key: 'memory' | 'ledger', folder = process.cwd()): string | undefined {
  const file = join(folder, SETTINGS_FILE);
  if (existsSync(file)) {
    const path = readSettings(readFileSync(file))[key];
    return path && resolve(folder, path);
  }
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isTop ? undefined : pathInSettings(key, dirname(folder));
}
