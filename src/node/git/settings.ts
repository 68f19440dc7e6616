import { readSettings, SETTINGS_FILE, type Settings } from '../../lib/contracts/settings.ts';
import { EvidenceError } from '../../lib/errors.ts';
import type { Repository } from './repository.ts';
import type { Target } from './revisions.ts';
import { GitTree } from './tree.ts';

/** The settings at the target's tip, or undefined if it has none. */
export async function settingsAt(repository: Repository, target: Target): Promise<Settings | undefined> {
  const tree = new GitTree(repository.objects, target.commit);
  const name = `${SETTINGS_FILE} on ${target.name}`;
  const bytes = await tree.readFile(SETTINGS_FILE);
  if (bytes) return readSettings(bytes, name);
  if (!(await tree.entry(SETTINGS_FILE))) return undefined;
  throw new EvidenceError('settings.invalid', `${name} is not a regular file.`, {
    hint: 'Commit the settings themselves there, and not a link to them.',
  });
}
