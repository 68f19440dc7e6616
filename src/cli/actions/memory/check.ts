import { OKF_VERSION, PROFILE } from '../../../lib/runtime/memory/profile.ts';
import { visibleLine } from '../../../lib/wording.ts';
import { checkPageFile } from '../../../node/memory/folder.ts';
import type { CheckFlags } from '../../commands/memory.ts';
import { printJson, toStdout } from '../../terminal/streams.ts';

/** The commit of the Open Knowledge Format that the profile is pinned to. */
const SPEC_COMMIT = 'ad30107c31c06aec8a7d5636e0d1058118604e6f';
const ASSURANCE = 'Only the structure was checked: not whether a page is true, reviewed, fit to share or of use.';

export function run(paths: string[], { json }: CheckFlags) {
  const results = paths.map((path) => {
    const { issues, digest } = checkPageFile(path);
    const profile = { profile: PROFILE, okf_version: OKF_VERSION, spec_commit: SPEC_COMMIT };
    return {
      path,
      ...profile,
      content_sha256: digest,
      structurally_valid: issues.length === 0,
      issues,
      assurance: ASSURANCE,
    };
  });
  if (results.some(({ issues }) => issues.length > 0)) process.exitCode = 1;
  if (json) {
    printJson(results.length === 1 ? results[0] : results);
    return;
  }
  const lines = results.flatMap(({ path, issues }) =>
    issues.length > 0
      ? issues.map(({ line, column, field, message }) => `${path}:${line}:${column}: [${field}] ${message}`)
      : `${path}: fits the profile`,
  );
  for (const line of [...lines, ASSURANCE]) toStdout(`${visibleLine(line)}\n`);
}
