// Runs each guide's commands in one shell. A `text` block lists lines that the block before it prints, in order.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf } from '../../src/lib/inputs/scenario.ts';
import { SIGNATURE_COMMANDS, SIGNATURE_FILES } from '../../src/site/contracts/downloads.ts';
import { scratchFolder } from '../support/cli.ts';
import { codeBlocks, shellIn } from '../support/guide.ts';

const MARK = '=== next block ===';

const GUIDES = ['guides/memory.md', 'contracts/ledger.mdx', 'guides/dispatch.md', 'guides/adapter.md'];

test.each(GUIDES)('%s prints what it says', (page) => {
  const blocks = codeBlocks(page);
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

test('the downloads of the signatures contract pass its commands, and can be signed again', () => {
  const folder = scratchFolder();
  for (const file of SIGNATURE_FILES) writeFileSync(join(folder, file.name), bytesOf(file));
  const sign = "ssh-keygen -q -t ed25519 -N '' -f key\nao-evidence sign signed.tar.gz --key key";
  const { status, stdout } = shellIn(folder)(`set -e\n${SIGNATURE_COMMANDS}\n${sign}`);
  expect(status, stdout).toBe(0);
  expect(stdout).toMatch(/PASS[^]*ci@example\.org[^]*Good "agentops-verdict" signature/);
});
