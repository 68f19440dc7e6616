import { expect, test } from 'vitest';
import { recordText, runAstro } from './site.ts';

test.each([
  [
    'a repeated number',
    { 'adr/0017-another.md': recordText() },
    'adr/0017-another.md and adr/0017-loop-as-control-flow.md share the number ADR-0017',
  ],
  [
    'a dangling relation',
    { 'decisions/9000.md': recordText('status: accepted\nbuildsOn: [ADR-9999]') },
    'decisions/9000.md: buildsOn names ADR-9999, and there is no such record',
  ],
  [
    'a clause without an id',
    { 'decisions/9000.md': recordText(undefined, '### Use `pg`') },
    'decisions/9000.md: the clause "Use pg" has no id. End its heading with one, such as {#use-pg}',
  ],
  [
    'a repeated id',
    { 'decisions/9000.md': recordText(undefined, '### One {#rule}\n\n### Two {#rule}') },
    'decisions/9000.md: the id "rule" is used twice',
  ],
  ['a wrong status', { 'decisions/9000.md': recordText('status: done') }, 'decisions/9000.md: status: '],
])('%s stops the build', async (_, files, message) => {
  const { failed, output, remove } = await runAstro('build', files);
  await remove();
  expect(output).toContain(message);
  expect(failed).toBe(true);
});
