import { projectStatus } from '../../node/workflow/status.ts';
import type { StatusFlags } from '../commands/workflow.ts';
import { describeStatus } from '../terminal/status.ts';
import { printJson, styleOf, toStdout, warn } from '../terminal/streams.ts';

export async function run({ base, evidenceRoot, json, all }: StatusFlags) {
  const { warnings, ...status } = await projectStatus({ base, evidenceRoot });
  warnings.forEach(warn);
  if (json) printJson(status);
  else toStdout(describeStatus(status, styleOf(process.stdout), all));
}
