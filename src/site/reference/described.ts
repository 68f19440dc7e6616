// What the build learns of the command and the library. `scripts/reference/` reads it from their source.

export interface DescribedCommand {
  /** The words after `ao-evidence`, such as `gate pr`. */
  name: string;
  /** The heading that `--help` lists it under. */
  group: string;
  usage: string;
  summary: string;
  /** The arguments, then the flags, each with its meaning. */
  terms: Record<string, string>;
  /** The paragraphs that `--help` prints after the flags, but for the example. */
  notes: string[];
  example: string;
}

export interface DescribedExport {
  name: string;
  /** What it is imported from. */
  entry: string;
  kind: 'function' | 'class' | 'constant' | 'type';
  /** Its declaration, with no body. */
  signature: string;
  /** The doc comment. Backticks mark code. */
  text: string;
  /** The fields of an interface, or the public members of a class, each with its doc comment. */
  members: Record<string, string>;
  examples: string[];
}

export const commandAnchor = (name: string) => name.replaceAll(' ', '-');
