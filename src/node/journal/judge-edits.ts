// A validator's script that no commit holds can be edited by an implementer with no trace in the change. So such an edit
// is recorded here, and no command judges anything until the user has dealt with it.
import { join } from 'node:path';
import * as z from 'zod';
import { invalidSettings } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';
import { sha256 } from '../disk/hasher.ts';
import type { ReadingContext } from '../project/context.ts';
import { readAgain } from '../project/intent-file.ts';
import { writeRecord } from '../store/publish.ts';
import { listIn } from './journal.ts';

/** A file's digest before an implementer ran, and after. `left` is missing while it runs, and so after a kill. */
const editSchema = z.object({ path: z.string(), before: z.string(), left: z.string().optional() });

export function judgeEditsIn({ project, storeFolder }: ReadingContext) {
  const file = join(storeFolder, 'unfinished', `${project.treeId}.judges.json`);
  let edits = listIn(readAgain(file), editSchema, file);
  const digestOf = (path: string) => sha256(readAgain(join(project.top, path)) ?? '');

  function save(next: typeof edits) {
    if (next.length + edits.length > 0) writeRecord(file, next);
    edits = next;
  }

  /** Keeps only the edits that are still as an implementer left them. */
  function settle() {
    const ended = edits.map((edit) => ({ ...edit, left: edit.left ?? digestOf(edit.path) }));
    save(ended.filter(({ path, before, left }) => left !== before && left === digestOf(path)));
  }

  return {
    settle,

    /** Call it before an implementer is launched, and `settle` afterwards. */
    watch(paths: readonly string[]) {
      const before = (path: string) => edits.find((edit) => edit.path === path)?.before ?? digestOf(path);
      save(paths.map((path) => ({ path, before: before(path) })));
    },

    refuse(paths: readonly string[]) {
      settle();
      const edited = edits.find(({ path }) => paths.includes(path));
      if (!edited) return;
      const message = `The validator’s command names ${quote(edited.path)}, which was edited while an implementer ran.`;
      const hint = 'Read that file. Put it back as it was or, if the edit is yours, make any further edit to it.';
      throw invalidSettings(message, hint);
    },
  };
}
