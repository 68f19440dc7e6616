import { explainCommand } from '../../lib/rules/entries.ts';
import { visibleLine } from '../../lib/wording.ts';
import { colorsOf, toStdout } from './streams.ts';

export type Paint = (text: string) => string;

/** Breaks at spaces only, so that digests and paths can be copied whole. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && longer.length <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** Text for a person. All of it goes through `line`, which spells out control characters. */
export class Page {
  readonly colors;
  readonly #width: number;
  #text = '';

  /** A page of paths and commands does not wrap, since they are to be copied. */
  constructor({ stream = process.stdout, wraps = true }: { stream?: NodeJS.WriteStream; wraps?: boolean } = {}) {
    this.colors = colorsOf(stream);
    this.#width = wraps && stream.isTTY && stream.columns > 0 ? Math.min(stream.columns, 110) : Infinity;
  }

  /** `lead` is our own text, such as an indent or a label. Wrapped lines hang beneath what follows it. */
  line(lead: string, text: string, paint: Paint = String, paintLead: Paint = String) {
    wrap(visibleLine(text), this.#width - lead.length).forEach((line, index) => {
      this.#text += `${index === 0 ? paintLead(lead) : ' '.repeat(lead.length)}${paint(line)}\n`;
    });
  }

  /** For what is copied or searched for, and so must stay on one line. */
  unwrapped(lead: string, text: string, paintLead: Paint = String) {
    this.#text += `${paintLead(lead)}${visibleLine(text)}\n`;
  }

  field(label: string, text: string | undefined, indent = '  ') {
    if (text !== undefined) this.line(indent + label.padEnd(10), text, String, this.colors.dim);
  }

  heading(title: string) {
    if (this.#text) this.#text += '\n';
    this.line('', title, this.colors.bold);
  }

  /** Names the entries of the error index that explain what is above. */
  learnMore(ids: readonly string[]) {
    if (ids.length > 0) this.unwrapped('To learn more: ', explainCommand(ids), this.colors.dim);
  }

  print() {
    toStdout(this.#text);
  }

  toString() {
    return this.#text;
  }
}
