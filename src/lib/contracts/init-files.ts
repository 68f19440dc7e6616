// Where `init` writes, from the project's top.
import { ROLES } from './settings-schema.ts';
import { SETTINGS_FILE } from './settings.ts';
import { COMMAND_COPY_FILE, WORKFLOW_FILE } from './store-layout.ts';

export const SIGNERS_FILE = '.github/allowed_signers';
export const COPY_ATTRIBUTES_FILE = COMMAND_COPY_FILE.replace(/[^/]*$/, '.gitattributes');
export const EXAMPLE_INTENT_FILE = 'intent.md';

/** Claude Code has a folder of its own. Codex and Gemini CLI read the shared one. */
export const SKILL_FOLDERS = { claude: '.claude/skills', shared: '.agents/skills' } as const;

export const skillPath = (folder: string, name = 'ao-evidence') => `${folder}/${name}/SKILL.md`;

export const INIT_FILES: readonly string[] = [
  SETTINGS_FILE,
  SIGNERS_FILE,
  WORKFLOW_FILE,
  COMMAND_COPY_FILE,
  COPY_ATTRIBUTES_FILE,
  EXAMPLE_INTENT_FILE,
  // Earlier releases wrote a skill for each role.
  ...Object.values(SKILL_FOLDERS).flatMap((folder) => [
    skillPath(folder),
    ...ROLES.map((role) => skillPath(folder, `ao-evidence-${role}`)),
  ]),
];
