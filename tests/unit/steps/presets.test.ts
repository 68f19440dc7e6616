import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ANSWER_SCHEMAS } from '../../../src/lib/contracts/agent-protocol.ts';
import { ROLES } from '../../../src/lib/contracts/settings-schema.ts';
import { parseIntent } from '../../../src/lib/index.ts';
import { INSTRUCTIONS, instructionsFor } from '../../../src/lib/loop/instructions.ts';
import { PRESET_NAMES, presetLaunch } from '../../../src/node/agents/presets.ts';
import { scratchFolder } from '../../support/cli.ts';

const CHECKS = [
  ['npm', 'test'],
  ['sh', '-c', 'a) Bash(b'],
];

function launchOf(name, role) {
  const context = { root: scratchFolder(), folder: scratchFolder(), checks: CHECKS };
  const launch = presetLaunch(name, role, context);
  const policy = launch.command.find((word) => word.endsWith('.toml'));
  return { ...launch, ...context, all: `${launch.command.join(' ')}\n${policy ? readFileSync(policy, 'utf8') : ''}` };
}

const READ_ONLY = {
  claude: /--safe-mode --setting-sources user .*--tools Read,Glob,Grep /,
  codex: /--sandbox read-only .*project_doc_max_bytes=0 .*trust_level="untrusted"/,
  gemini: /toolName = "\*"\ndecision = "deny"/,
};
const EDITING = {
  claude: /acceptEdits --allowedTools Bash\(npm test\) --/,
  codex: /workspace-write/,
  gemini: /auto_edit[^]*commandPrefix = "npm test"/,
};

describe.each(PRESET_NAMES)('%s', (name) => {
  test.each(ROLES)('as %s keeps permission checks on, and edits only to implement', (role) => {
    const { all, command } = launchOf(name, role);
    expect(command[0]).toBe(name);
    expect(all).not.toMatch(/danger|bypass|yolo|a\) Bash/i);
    expect([EDITING[name].test(all), READ_ONLY[name].test(all)]).toEqual([role === 'implement', role !== 'implement']);
  });
});

test('Gemini judges from outside the project, and may read it', () => {
  const { cwd, root, folder, all } = launchOf('gemini', 'validate');
  expect(cwd.startsWith(folder)).toBe(true);
  expect(all).toContain(`--include-directories ${root} --include-directories ${folder}`);
});

describe('Claude Code’s events', () => {
  const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
  const said = (block) => ({ type: 'assistant', message: { content: [block] } });
  const output = lines(
    { type: 'system', subtype: 'init' },
    said({ type: 'tool_use', name: 'Read', input: { file_path: 'a.js' } }),
    { type: 'user', message: { content: [{ type: 'tool_result', content: '{"verdict":"PASS"}' }] } },
    said({ type: 'text', text: '{"verdict":"FAIL"}' }),
  );

  test('are shown as plain lines, however they are cut', () => {
    const { display } = launchOf('claude', 'validate');
    expect(
      output
        .match(/[^]{1,7}/g)
        .map(display)
        .join(''),
    ).toBe('Read a.js\n{"verdict":"FAIL"}\n');
  });

  test('give the result as the answer, and none after an error', () => {
    const { answerText } = launchOf('claude', 'validate');
    expect(answerText(output + lines({ type: 'result', result: 'last', is_error: false }))).toBe('last');
    expect(answerText(output + lines({ type: 'result', result: 'last', is_error: true }))).toBe('');
  });
});

test('the instructions name the files, and their examples are what the runtime reads', () => {
  const files = { intentPath: '/a b/intent.md', briefPath: '/a b/brief.json', resultPath: '/a b/result.json' };
  for (const path of Object.values(files)) expect(instructionsFor('validate', files)).toContain(`"${path}"`);
  const fenced = (role, language) => INSTRUCTIONS[role].split(`\`\`\`${language}\n`)[1].split('```')[0];
  for (const role of ['plan', 'validate'])
    expect(ANSWER_SCHEMAS[role].safeParse(JSON.parse(fenced(role, 'json'))).success).toBe(true);
  const { criteria, writeScope } = parseIntent(fenced('plan', 'markdown'));
  expect([criteria.length, writeScope.kind]).toEqual([2, 'paths']);
});
