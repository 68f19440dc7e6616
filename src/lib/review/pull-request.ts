// The files of a pull request, judged or not. Both sides are read from Git by their ids, so no manifest is needed.
import { citedIntentFile } from '../contracts/references.ts';
import { isWaiver } from '../contracts/standing.ts';
import { utf8 } from '../encoding/bytes.ts';
import { kindOfChange } from '../policy/change.ts';
import { changedFilesOf } from '../report/changed-files.ts';
import type { VerdictRecord, Verification } from '../report/verification.ts';
import { isOk } from '../rules/check.ts';
import { sideReader, type Readable } from './sides.ts';
import type { FileSide, SourceFile } from './source-file.ts';

export type OpenObject = (id: string) => Promise<Readable>;

export function pullRequestFiles({ pullRequest = [], checks, outcome, tested }: Verification, record?: VerdictRecord) {
  const hasJudgment = record?.intact && record.verdict && !isWaiver(record.verdict);
  const judged = new Set(
    record && record.links.subject !== 'absent' ? changedFilesOf(record).map(({ path }) => path) : [],
  );
  if (record?.verdict && record.links.intent === 'holds') judged.add(citedIntentFile(record.verdict) ?? '');
  for (const check of checks) if (!isOk(check)) judged.delete(check.path ?? '');
  // Only a run shows that a check with another name has tests.
  const measured = (tested ?? record)?.facts?.files ?? [];
  const tests = new Set(measured.filter(({ kind }) => kind === 'test').map(({ path }) => path));
  return pullRequest.map((file): SourceFile => {
    const { path, kind, before, after } = file;
    return {
      path,
      kind: tests.has(path) ? 'test' : kind,
      change: kindOfChange(file),
      isUnjudged: kind !== 'exempt' && !(hasJudgment && (outcome === 'consistent' || judged.has(path))),
      before: before && { ...before },
      after: after && { ...after },
    };
  });
}

export async function readObjects(sides: readonly FileSide[], open: OpenObject) {
  const reader = sideReader();
  for (const each of sides) {
    // A partial clone may lack an object.
    each.side =
      each.mode === 'submodule'
        ? { kind: 'found', bytes: utf8(`Subproject commit ${each.id}\n`) }
        : await open(each.id).then(
            (content) => reader.read(content),
            () => ({ kind: 'absent' }),
          );
  }
}
