import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SETTINGS_FILE } from '../../lib/contracts/settings.ts';
import { settingPath, withProject, workingSettings } from '../../node/workflow/project.ts';

/** A path that the working copy's settings give, if the project has settings and they give one. */
export function pathInSettings(key: 'memory' | 'ledger'): Promise<string | undefined> {
  return withProject({}, (project) => {
    const path = existsSync(join(project.top, SETTINGS_FILE)) ? workingSettings(project)[key] : undefined;
    return Promise.resolve(path && settingPath(project, path));
  });
}
