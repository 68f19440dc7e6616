import { count } from '../../lib/wording.ts';
import { blocks, planGateChecks, runGateChecks } from '../../node/gate/check.ts';
import type { GateCheckFlags } from '../commands/gate.ts';
import { abortOnInterrupt } from '../interrupts.ts';
import { Page } from '../terminal/page.ts';
import { addTail, duration, progress } from '../terminal/progress.ts';
import { printAnnotation, printJson } from '../terminal/streams.ts';

function printPlan({ plan, selected, skipped = [] }: Awaited<ReturnType<typeof planGateChecks>>) {
  const page = new Page();
  for (const { name, workflow_backing, reason } of selected)
    page.line('run   ', `${name} (${workflow_backing}): ${reason}`);
  for (const { name, reason } of skipped) page.line('skip  ', `${name}: ${reason}`, page.colors.dim, page.colors.dim);
  page.line('', `${count(plan.selected_count, 'check')} would run.`);
  page.print();
}

function printRun({ run, gates, skipped_gates = [] }: Awaited<ReturnType<typeof runGateChecks>>) {
  const page = new Page();
  const { red, yellow, green, dim } = page.colors;
  for (const gate of gates) {
    const { name, status, reason, blocking, duration_ms, log_tail } = gate;
    const paint = status === 'PASS' ? green : blocks(gate) ? red : yellow;
    const why = status === 'PASS' ? '' : `: ${reason.replace(/\.$/, '')}${blocking ? '' : ', not blocking'}`;
    page.line(status.padEnd(8), `${name}${why} (${duration(duration_ms)})`, String, paint);
    if (status === 'FAIL') addTail(page, log_tail ?? '');
  }
  for (const { name, skip_reason } of skipped_gates) page.line('skipped ', `${name}: ${skip_reason}`, dim, dim);
  const { total, passed } = run.summary;
  const tally = total === 0 ? 'No check was selected.' : `${passed} of ${count(total, 'check')} passed.`;
  page.line('', gates.some(blocks) ? tally : `${tally} This is no verdict on the change.`);
  page.print();
}

export async function run(flags: GateCheckFlags) {
  if (flags.dryRun) {
    const plan = await planGateChecks(flags);
    if (flags.json) printJson(plan);
    else printPlan(plan);
    return;
  }
  const observer = process.stderr.isTTY ? progress({ rounds: false }) : undefined;
  const result = await runGateChecks({ ...flags, observer, signal: abortOnInterrupt() });
  process.exitCode = result.gates.some(blocks) ? 1 : 0;
  for (const gate of flags.githubAnnotations ? result.gates.filter(({ status }) => status !== 'PASS') : []) {
    const tail = gate.status === 'FAIL' ? (gate.log_tail ?? '') : '';
    printAnnotation(blocks(gate) ? 'error' : 'warning', { title: gate.name }, `${gate.reason}\n${tail}`);
  }
  if (flags.json) printJson(result);
  else printRun(result);
}
