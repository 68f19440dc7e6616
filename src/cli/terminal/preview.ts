// What `validate --dry-run` prints for a person.
import { describePassedOver } from '../../lib/contracts/intent/wording.ts';
import { amount, commandLine } from '../../lib/wording.ts';
import type { Preview } from '../../node/workflow/preview.ts';
import { Page } from './page.ts';

function describeChange({ path, exempt, outside_write_scope }: Preview['changes'][number]): string {
  if (outside_write_scope) return `${path} (outside the write scope, which is a FAIL)`;
  return exempt ? `${path} (exempt)` : path;
}

export function printPreview(preview: Preview) {
  const { title, criteria, passed_over, write_scope, tests_that_may_change, changes, place, checks } = preview;
  const page = new Page();
  function section(heading: string, lines: readonly string[], whenEmpty?: string) {
    if (lines.length > 0) {
      page.heading(`${heading} (${amount(lines.length)})`);
      for (const line of lines) page.line('  ', line);
    } else if (whenEmpty) {
      page.heading(heading);
      page.line('  ', whenEmpty);
    }
  }
  page.heading(title);
  section(
    'Criteria',
    criteria.map(({ id, text }) => `${id}  ${text.replace(/\s*\n\s*/g, ' ')}`),
  );
  section('Not read as criteria', passed_over.map(describePassedOver));
  section('Write scope', write_scope ?? [], 'There is none, so any path may change.');
  section('Tests that may change', tests_that_may_change, 'None.');
  section(
    'The change',
    changes.map((each) => `${each.change.padEnd(9)}${describeChange(each)}`),
    'Nothing has changed yet.',
  );
  section(
    place === 'in-place' ? 'Checks, in place' : 'Checks, in a clean checkout',
    checks.map(
      ({ id, command, selected, reason }) =>
        `${selected ? 'run ' : 'skip'}  ${id} (${commandLine(command)}): ${reason}`,
    ),
    'The settings have none.',
  );
  page.heading('Nothing was launched.');
  page.print();
}
