// A validator's script that no commit holds can be edited by an implementer with no trace in the change. So such an edit
// is recorded here, and no command judges anything until the user has dealt with it.
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../lib/encoding/json.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';
import { sha256 } from '../disk/hasher.ts';
import { replaceFile } from '../disk/replace.ts';
import type { ReadingContext } from '../project/context.ts';
import { readAgain } from '../project/intent-file.ts';
import { makeFolder } from '../store/publish.ts';
import { damagedRecord } from './journal.ts';

/** A file's digest before an implementer ran, and after. `left` is missing while it runs, and so after a kill. */
const editsSchema = z.array(z.object({ path: z.string(), before: z.string(), left: z.string().optional() }));

export class JudgeEdits {
  readonly #top: string;
  readonly #file: string;
  #edits: z.infer<typeof editsSchema>;

  constructor({ project, storeFolder }: ReadingContext) {
    this.#top = project.top;
    this.#file = join(storeFolder, 'unfinished', `${project.treeId}.judges.json`);
    const bytes = readAgain(this.#file);
    const edits = bytes ? editsSchema.safeParse(parseJson(bytes).value).data : [];
    if (!edits) throw damagedRecord(this.#file);
    this.#edits = edits;
  }

  #digestOf = (path: string) => sha256(readAgain(join(this.#top, path)) ?? new Uint8Array());

  #save(edits: z.infer<typeof editsSchema>) {
    if (edits.length + this.#edits.length === 0) return;
    this.#edits = edits;
    makeFolder(dirname(this.#file));
    replaceFile(this.#file, JSON.stringify(edits));
  }

  /** Keeps only the edits that are still as an implementer left them. */
  settle(): void {
    const edits = this.#edits.map((edit) => ({ ...edit, left: edit.left ?? this.#digestOf(edit.path) }));
    this.#save(edits.filter(({ path, before, left }) => left !== before && left === this.#digestOf(path)));
  }

  /** Call it before an implementer is launched, and `settle` afterwards. */
  watch(paths: readonly string[]): void {
    const before = (path: string) => this.#edits.find((edit) => edit.path === path)?.before ?? this.#digestOf(path);
    this.#save(paths.map((path) => ({ path, before: before(path) })));
  }

  refuse(paths: readonly string[]): void {
    this.settle();
    const edited = this.#edits.find(({ path }) => paths.includes(path));
    if (!edited) return;
    const message = `The validator’s command names ${quote(edited.path)}, which was edited while an implementer ran.`;
    const hint = 'Read that file. Put it back as it was or, if the edit is yours, make any further edit to it.';
    throw new EvidenceError('settings.invalid', message, { hint });
  }
}
