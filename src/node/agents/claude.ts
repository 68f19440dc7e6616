// Claude Code prints nothing until it ends, unless it is asked for events as JSON lines.
import * as z from 'zod';
import {
  answerSchema,
  describeToolUse,
  eventDisplay,
  eventsIn,
  ifReadable,
  modelFlags,
  plainCommands,
  type Output,
  type Preset,
  type PresetContext,
  type Reply,
} from './preset.ts';

/** The tool by which the model answers under `--json-schema`. */
const ANSWER_TOOL = 'StructuredOutput';
/** The model named on a message that Claude Code wrote itself, such as an error. */
const NO_MODEL = '<synthetic>';

const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
});

const eventSchema = z.object({
  type: z.string(),
  message: ifReadable(z.object({ content: z.array(block), model: z.string().optional() })),
  result: ifReadable(z.string()),
  structured_output: z.unknown().optional(),
  is_error: z.boolean().optional(),
  errors: ifReadable(z.array(z.string())),
});

type Block = z.infer<typeof block>;

function describeBlock({ type, text = '', name, input }: Block): string {
  if (type === 'text') return `${text}\n`;
  return type === 'tool_use' ? describeToolUse(name, input) : '';
}

function describeEvent({ type, message, errors = [] }: z.infer<typeof eventSchema>): string {
  if (type === 'assistant') return message?.content.map(describeBlock).join('') ?? '';
  return errors.map((error) => `${error}\n`).join('');
}

/** Each use of the answer's tool, and what the model said after it had last used another. */
function draftsIn(blocks: Block[]): string[] {
  const lastWork = blocks.findLastIndex(({ type, name }) => type === 'tool_use' && name !== ANSWER_TOOL);
  const said = blocks.slice(lastWork + 1).flatMap(({ text }) => text ?? []);
  return [...said, ...blocks.filter(({ name }) => name === ANSWER_TOOL).map(({ input = {} }) => JSON.stringify(input))];
}

function read({ stdout }: Output): Reply {
  const events = eventsIn(eventSchema, stdout);
  const messages = events.flatMap(({ type, message }) => (type === 'assistant' && message ? [message] : []));
  const model = messages.findLast((message) => message.model !== NO_MODEL)?.model;
  const drafts = draftsIn(messages.flatMap(({ content }) => content));
  const ending = events.findLast(({ type }) => type === 'result');
  if (!ending) return { text: stdout, drafts, model };
  const { result = '', structured_output: answer, is_error, errors = [] } = ending;
  if (is_error) return { text: '', drafts, model, error: [result, ...errors].join(' ') };
  return { text: answer ? JSON.stringify(answer) : result, drafts, model };
}

/** `--safe-mode` leaves out CLAUDE.md, skills, hooks and plugins. `--bare` would also leave out the user's sign-in. */
const READ_ONLY = [
  ...['--safe-mode', '--setting-sources', 'user', '--strict-mcp-config'],
  ...['--permission-mode', 'dontAsk', '--tools', 'Read,Glob,Grep'],
];

/**
 * A rule that ends in ` *` allows the command alone and with further arguments, such as one test's name. This mode
 * deletes files, but renames none without a rule. Claude Code still refuses a path outside the project.
 */
function editing(context: PresetContext): string[] {
  const allowed = [...plainCommands(context), 'mv'].map((command) => `Bash(${command} *)`);
  return ['--permission-mode', 'acceptEdits', '--allowedTools', ...allowed];
}

export const claude: Preset = (role, context) => ({
  command: [
    ...['claude', '--print', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
    ...modelFlags(context),
    ...(role === 'implement' ? editing(context) : [...READ_ONLY, '--json-schema', answerSchema(role, 'lenient')]),
    ...['--add-dir', context.folder],
  ],
  cwd: context.root,
  env: {},
  display: eventDisplay(eventSchema, describeEvent),
  read,
});
