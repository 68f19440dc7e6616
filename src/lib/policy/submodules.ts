// A manifest cannot hold a submodule, so the commit that a verdict cites for one is compared with Git's own entry.
import { outcomeOf } from '../checks/outcome.ts';
import { citedSubmodules } from '../contracts/references.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { latestVerdict } from '../report/standing-record.ts';
import type { Verification } from '../report/verification.ts';
import { failed } from '../rules/check.ts';
import { RULES } from '../rules/table.ts';
import type { PathEntry } from './change.ts';

type EntryAt = (path: string) => Promise<PathEntry | undefined>;

export async function submodulesNotAsCited(verdict: Verdict, entryAt: EntryAt): Promise<string[]> {
  const paths: string[] = [];
  for (const { path, commit } of citedSubmodules(verdict)) {
    const entry = await entryAt(path);
    if ((entry?.mode === 'submodule' ? entry.id : undefined) !== commit) paths.push(path);
  }
  return paths;
}

export const unjudgedSubmodule = (path: string) =>
  failed('subject.coverage', 'This submodule is not at a commit that was judged.', {
    path,
    hint: RULES['gate.base'].hint,
  });

/** For a verification whose subject is a commit. As with files, only the latest verdict's differences are failures. */
export async function withSubmodulesCompared(verification: Verification, entryAt: EntryAt): Promise<Verification> {
  const shown = latestVerdict(verification);
  const paths = shown?.intact && shown.verdict ? await submodulesNotAsCited(shown.verdict, entryAt) : [];
  if (paths.length === 0) return verification;
  const checks = [...verification.checks, ...paths.map(unjudgedSubmodule)];
  return { ...verification, checks, outcome: outcomeOf(checks, true) };
}
