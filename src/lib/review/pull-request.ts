// The files of a pull request, judged or not. Both sides are read from Git by their ids, so no manifest is needed.
import { isWaiver } from '../contracts/standing.ts';
import { utf8 } from '../encoding/bytes.ts';
import { isSubmoduleChange, kindOfChange, type PathEntry } from '../policy/change.ts';
import { changedFilesOf } from '../report/changed-files.ts';
import type { VerdictRecord, Verification } from '../report/verification.ts';
import { isOk } from '../rules/check.ts';
import { sideReader, type Readable } from './sides.ts';
import type { FileSide, SourceFile } from './source.ts';

export type OpenObject = (id: string) => Promise<Readable>;

export function pullRequestFiles({ pullRequest = [], checks, outcome, tested }: Verification, record?: VerdictRecord) {
  const hasJudgment = record?.intact && record.verdict && !isWaiver(record.verdict);
  const judged = new Set(
    record && record.links.subject !== 'absent' ? changedFilesOf(record).map(({ path }) => path) : [],
  );
  for (const check of checks) if (!isOk(check)) judged.delete(check.path ?? '');
  // Only a run shows that a check with another name has tests.
  const measured = (tested ?? record)?.facts?.files ?? [];
  const tests = new Set(measured.filter(({ kind }) => kind === 'test').map(({ path }) => path));
  return pullRequest.map((file): SourceFile => {
    const { path, kind } = file;
    const sideOf = (entry?: PathEntry): FileSide | undefined =>
      entry && {
        entry: {
          path,
          kind: entry.mode === 'symlink' ? 'symlink' : 'file',
          executable: entry.mode === 'executable',
          digest: entry.id,
        },
        side:
          entry.mode === 'submodule'
            ? { kind: 'found', bytes: utf8(`Subproject commit ${entry.id}\n`) }
            : { kind: 'absent' },
      };
    return {
      path,
      kind: tests.has(path) ? 'test' : kind,
      change: kindOfChange(file),
      remark: isSubmoduleChange(file) ? 'submodule' : undefined,
      isUnjudged: kind !== 'exempt' && !(hasJudgment && (outcome === 'consistent' || judged.has(path))),
      before: sideOf(file.before),
      after: sideOf(file.after),
    };
  });
}

export async function readObjects(sides: readonly FileSide[], open: OpenObject) {
  const reader = sideReader();
  for (const each of sides.filter(({ side }) => side.kind === 'absent')) {
    // A partial clone may lack the object.
    const content = await open(each.entry.digest).catch(() => undefined);
    if (content) each.side = await reader.read(content);
  }
}
