import { PLAIN_OUTPUT, type Preset } from './preset.ts';

const READ_ONLY = [
  '--sandbox',
  'read-only',
  '--ignore-rules',
  '--disable',
  'hooks',
  '--config',
  'project_doc_max_bytes=0',
];

/** Codex shows its work on standard error, and prints only its last message. Its sandbox lets it read any file. */
export const codex: Preset = (role) => ({
  command: [
    ...['codex', 'exec', '--ephemeral', '--skip-git-repo-check', '--color', 'never'],
    ...(role === 'implement' ? ['--sandbox', 'workspace-write'] : READ_ONLY),
    '-',
  ],
  env: {},
  ...PLAIN_OUTPUT,
});
