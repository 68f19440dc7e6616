// Reads the output of a program that prints its events as JSON, one to a line.
import type * as z from 'zod';
import { attempt } from '../../lib/errors.ts';
import { shorten } from '../../lib/wording.ts';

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
