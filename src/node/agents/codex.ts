// Codex shows its work on standard error, and prints only its last message. Its sandbox lets it read any file.
import { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Role } from '../../lib/contracts/settings-schema.ts';
import { isFile } from '../paths.ts';
import {
  answerSchema,
  modelFlags,
  PLAIN_OUTPUT,
  writePresetFile,
  type Output,
  type Preset,
  type PresetContext,
  type Reply,
} from './preset.ts';

/** On many servers other than OpenAI's, a model that is held to a schema calls no tool, and so would read nothing. */
function namesAnotherServer({ env }: PresetContext): boolean {
  const file = join(env.CODEX_HOME || join(env.HOME || homedir(), '.codex'), 'config.toml');
  const settings = isFile(file) ? readFileSync(file, 'utf8') : '';
  return /^\s*(model_provider|openai_base_url)\s*=(?!\s*["']openai["'])/m.test(settings);
}

/** Of a project that it does not trust, Codex loads no settings, hooks or MCP servers. This lasts for one session. */
function readOnly(role: Exclude<Role, 'implement'>, context: PresetContext) {
  const project = JSON.stringify(realpathSync.native(context.root));
  const flags = [
    ...['--sandbox', 'read-only', '--ignore-rules', '--config', 'project_doc_max_bytes=0'],
    ...['--config', 'skills.include_instructions=false'],
    ...['--config', `projects={${project}={trust_level="untrusted"}}`],
  ];
  if (namesAnotherServer(context)) return { flags, env: {} };
  const schema = writePresetFile(join(context.folder, 'answer-schema.json'), answerSchema(role, 'strict'));
  return { flags: [...flags, '--output-schema', schema], env: {} };
}

/** Go and uv stop without a cache to write. They get new ones, since the checks trust what is in the user's own. */
function editing({ folder }: PresetContext) {
  const caches = join(folder, 'caches');
  mkdirSync(caches, { recursive: true });
  const env = { GOCACHE: join(caches, 'go'), UV_CACHE_DIR: join(caches, 'uv') };
  return { flags: ['--sandbox', 'workspace-write', '--add-dir', caches], env };
}

function read({ stdout, stderr, hasPassed }: Output): Reply {
  const model = /^workdir: .*\r?\nmodel: (.+)/m.exec(stderr)?.[1];
  // What its commands printed is there too, so an earlier line of this form may not be Codex's own.
  const error = hasPassed ? undefined : [...stderr.matchAll(/^ERROR: (.+)/gm)].at(-1)?.[1];
  return { text: stdout, model, error };
}

export const codex: Preset = (role, context) => {
  const { flags, env } = role === 'implement' ? editing(context) : readOnly(role, context);
  return {
    command: [
      ...['codex', 'exec', '--ephemeral', '--skip-git-repo-check', '--color', 'never'],
      // Nobody is there to ask, so what the sandbox forbids is refused.
      ...['--config', 'approval_policy="never"'],
      ...flags,
      ...modelFlags(context),
      '-',
    ],
    cwd: context.root,
    env,
    display: PLAIN_OUTPUT.display,
    read,
  };
};
