// What the presets for known agent programs share.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { ANSWER_SCHEMAS } from '../../lib/contracts/agent-protocol.ts';
import type { PRESET_NAMES, Role } from '../../lib/contracts/settings-schema.ts';
import { writing } from '../system-errors.ts';

import { attempt } from '../../lib/errors.ts';
import { shorten } from '../../lib/wording.ts';

/** Also the name of its program. */
export type PresetName = (typeof PRESET_NAMES)[number];

export interface PresetContext {
  /** The project's top, as an absolute path. */
  root: string;
  /** An absolute path. It holds the intent, the brief, the diff and the logs, and the preset may add a file to it. */
  folder: string;
  /** The environment that the program will get. */
  env: NodeJS.ProcessEnv;
  /** The model to ask for. Without it the program chooses. */
  model?: string;
  /** The commands of the project's checks, which the implementer may run without asking. */
  checks?: readonly (readonly string[])[];
}

export interface Output {
  stdout: string;
  stderr: string;
  /** Whether the program exited 0 in time. */
  hasPassed: boolean;
}

/** What a program's output says. */
export interface Reply {
  /** The text that holds the answer. */
  text: string;
  /** Answers that the program did not end with: it sent them back for their form, or failed after them. */
  drafts?: string[];
  /** The model that answered, where the program says. */
  model?: string;
  /** The program's own reason, where it says that it failed. It may still have exited 0. */
  error?: string;
}

export interface PresetLaunch {
  /** It takes the instructions on standard input. */
  command: string[];
  /** Where to start it: the project's top, unless that would load the project's own settings. */
  cwd: string;
  /** To add to the environment. */
  env: Record<string, string>;
  /** Takes standard output piece by piece, and returns what a person should be shown of it. */
  display: (text: string) => string;
  read: (output: Output) => Reply;
}

export type Preset = (role: Role, context: PresetContext) => PresetLaunch;

/** For a program that prints its messages as they are. */
export const PLAIN_OUTPUT = { display: (text: string) => text, read: ({ stdout }: Output) => ({ text: stdout }) };

/** Makes its folder if need be, and returns its path. */
export function writePresetFile(path: string, text: string): string {
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  });
  return path;
}

/** Each of the programs takes its model by the same flag. */
export const modelFlags = ({ model }: PresetContext) => (model === undefined ? [] : ['--model', model]);

/** The commands that read the same in a shell and in a program's permission rule, with no quoting. */
export function plainCommands({ checks = [] }: PresetContext): string[] {
  const plain = checks.filter((words) => words.every((word) => /^[\w@%+=:./-]+$/.test(word)));
  return [...new Set(plain.map((words) => words.join(' ')))];
}

/**
 * A role's answer as a JSON Schema, for a program that can hold its model to one.
 * It has no descriptions, since Windows limits the length of a command and the instructions explain each field. A
 * `strict` one is as OpenAI's API demands: every field is required, and no other is allowed.
 */
export function answerSchema(role: Exclude<Role, 'implement'>, form: 'lenient' | 'strict'): string {
  const { $schema, ...schema } = z.toJSONSchema(ANSWER_SCHEMAS[role], {
    io: 'input',
    override({ jsonSchema }) {
      delete jsonSchema.description;
      if (form === 'lenient') return;
      delete jsonSchema.minLength;
      if (!jsonSchema.properties) return;
      jsonSchema.required = Object.keys(jsonSchema.properties);
      jsonSchema.additionalProperties = false;
    },
  });
  return JSON.stringify(schema);
}

/** For a field of an event that may be missing, or have another form in another version of the program. */
export const ifReadable = <Field>(schema: z.ZodType<Field>) => schema.optional().catch(undefined);

/** For a program that prints its events as JSON, one to a line. */
function eventIn<Event>(schema: z.ZodType<Event>, line: string): Event | undefined {
  return attempt(() => schema.parse(JSON.parse(line)));
}

export const eventsIn = <Event>(schema: z.ZodType<Event>, stdout: string): Event[] =>
  stdout.split('\n').flatMap((line) => eventIn(schema, line) ?? []);

/** Makes a preset's `display`. A line that is no event is shown as it is. */
export function eventDisplay<Event>(schema: z.ZodType<Event>, describe: (event: Event) => string) {
  let unfinished = '';
  function describeLine(line: string) {
    const event = eventIn(schema, line);
    return event ? describe(event) : `${line}\n`;
  }
  return (text: string) => {
    const lines = text.split('\n');
    lines[0] = unfinished + (lines[0] ?? '');
    unfinished = lines.pop() ?? '';
    return lines.map(describeLine).join('');
  };
}

export function describeToolUse(name = '', input: Record<string, unknown> = {}): string {
  const object = input.file_path ?? input.command ?? input.pattern;
  return `${name} ${typeof object === 'string' ? shorten(object, 200) : ''}\n`;
}
