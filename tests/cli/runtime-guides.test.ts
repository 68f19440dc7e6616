// Runs each guide's commands in one shell. A `text` block lists lines that the block before it prints, in order.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { codeBlocks, shellIn } from '../support/guide.ts';

const MARK = '=== next block ===';

test.each(['memory', 'ledger', 'dispatch', 'adapter'])('the %s guide prints what it says', (name) => {
  const blocks = codeBlocks(`guides/${name}.md`);
  const commands = blocks.filter(({ language }) => language === 'sh' || language === 'js');
  const asShell = ({ language, code }) => (language === 'js' ? `node --input-type=module <<'END'\n${code}END\n` : code);
  const folder = scratchFolder();
  mkdirSync(join(folder, 'work/node_modules'), { recursive: true });
  symlinkSync(resolve('.'), join(folder, 'work/node_modules/agentops-evidence'));
  const script = `set -e\n${commands.map(asShell).join(`echo '${MARK}'\n`)}`;
  const { status, stdout } = shellIn(folder)(script, {}, join(folder, 'work'));
  expect(status, stdout).toBe(0);

  const outputs = stdout.split(MARK);
  const expectations = blocks.flatMap((block, index) =>
    block.language === 'text' ? [[blocks[index - 1], block.code]] : [],
  );
  expect(expectations).not.toEqual([]);
  for (const [command, lines] of expectations) {
    let rest = outputs[commands.indexOf(command)];
    for (const line of lines.trimEnd().split('\n')) {
      expect(rest).toContain(line);
      rest = rest.slice(rest.indexOf(line) + line.length);
    }
  }
});
