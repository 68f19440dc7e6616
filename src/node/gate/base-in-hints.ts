import type { Verification } from '../../lib/report/verification.ts';
import { commandLine } from '../../lib/wording.ts';
import type { Repository } from '../git/repository.ts';
import { resolveTarget, type Target } from '../git/revisions.ts';

const COMMANDS_WITH_BASE = /`ao-evidence (?:validate|waive|test)\b[^`]*/g;
const branchOf = ({ name }: Target) => name.replace(/^origin\//, '');

/** Without `--base`, a command in a hint would compare the change with the default branch. */
export async function withBaseInHints(verification: Verification, repository: Repository, target: Target) {
  if (verification.outcome === 'consistent') return verification;
  const usual = await resolveTarget(repository).catch(() => undefined);
  if (usual && (usual.commit === target.commit || branchOf(usual) === branchOf(target))) return verification;
  const withBase = (command: string) => `${command} ${commandLine(['--base', target.name])}`;
  const checks = verification.checks.map((check) =>
    check.hint ? { ...check, hint: check.hint.replace(COMMANDS_WITH_BASE, withBase) } : check,
  );
  return { ...verification, checks };
}
