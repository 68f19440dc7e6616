import Ajv from 'ajv';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ANSWER_SCHEMAS } from '../../../src/lib/contracts/agent-protocol.ts';
import { PRESET_NAMES, ROLES } from '../../../src/lib/contracts/settings-schema.ts';
import { parseIntent } from '../../../src/lib/index.ts';
import { INSTRUCTIONS, instructionsFor } from '../../../src/lib/loop/instructions.ts';
import { agentResultOf, PRESETS } from '../../../src/node/agents/launch.ts';
import { scratchFolder } from '../../support/cli.ts';

const CHECKS = [
  ['npm', 'test'],
  ['sh', '-c', 'a) Bash(b'],
];

function launchOf(name, role, more = {}) {
  const context = { root: scratchFolder(), folder: scratchFolder(), env: { HOME: scratchFolder() }, checks: CHECKS };
  const launch = PRESETS[name](role, { ...context, ...more });
  const policy = launch.command.find((word) => word.endsWith('.toml'));
  const after = (flag) => launch.command[launch.command.indexOf(flag) + 1];
  const all = `${launch.command.join(' ')}\n${policy ? readFileSync(policy, 'utf8') : ''}`;
  return { ...launch, ...context, env: launch.env, after, all };
}

const READ_ONLY = {
  claude: /--safe-mode --setting-sources user .*--tools Read,Glob,Grep /,
  codex: /--sandbox read-only .*project_doc_max_bytes=0 .*skills.include_instructions=false .*trust_level="untrusted"/,
  gemini: /toolName = "\*"\ndecision = "deny"/,
};
const EDITING = {
  claude: /acceptEdits --allowedTools Bash\(npm test \*\) Bash\(mv \*\) --/,
  codex: /workspace-write/,
  gemini: /auto_edit[^]*commandPrefix = "npm test"/,
};

describe.each(PRESET_NAMES)('%s', (name) => {
  test.each(ROLES)('as %s keeps permission checks on, and edits only to implement', (role) => {
    const { all, command, after } = launchOf(name, role, { model: 'large' });
    expect([command[0], after('--model')]).toEqual([name, 'large']);
    // Windows can pass a `.cmd` no line break, and 8,191 characters in all, of which quoting may take most.
    expect(command.join(' ')).toMatch(/^.{1,2000}$/);
    expect(all).not.toMatch(/danger|bypass|yolo|a\) Bash/i);
    expect([EDITING[name].test(all), READ_ONLY[name].test(all)]).toEqual([role === 'implement', role !== 'implement']);
  });
});

test('Gemini judges from outside the project, and may read it', () => {
  const { cwd, root, folder, all } = launchOf('gemini', 'validate');
  expect(cwd.startsWith(folder)).toBe(true);
  expect(all).toContain(`--include-directories ${root} --include-directories ${folder}`);
});

test('Gemini may delete and rename only within the project', () => {
  const pattern = JSON.parse(/commandRegex = (.*)/.exec(launchOf('gemini', 'implement').all)[1]);
  const isAllowed = (command) => new RegExp(`^(?:${pattern})`).test(`${command}"`);
  const allowed = ['rm a.js src/b-c.test.js', 'rm -r old/', 'mv .eslintrc web/.eslintrc', 'cd web && npm test'];
  const refused = [
    'rm /a',
    'rm a /',
    'rm a ../b',
    'rm a/../../b',
    'rm ~/a',
    'rm -r .git',
    'mv a -t/b',
    'rm $A',
    'cd ..',
  ];
  expect([...allowed, ...refused].filter(isAllowed)).toEqual(allowed);
});

test('Codex’s implementer gets caches of its own, which it may write', () => {
  const { env, after } = launchOf('codex', 'implement');
  expect([env.GOCACHE, env.UV_CACHE_DIR].map((path) => dirname(path))).toEqual(Array(2).fill(after('--add-dir')));
});

describe('the answer’s schema', () => {
  const FAIL = { verdict: 'FAIL', criteria: [], findings: null, not_checked: null };

  test('for Claude Code takes what the runtime takes', () => {
    const fits = new Ajv().compile(JSON.parse(launchOf('claude', 'validate').after('--json-schema')));
    expect([FAIL, { verdict: 'FAIL', more: 1 }, { verdict: 'OK' }].map((each) => fits(each))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test.each(['validate', 'plan', 'helper'])('for Codex as %s requires every field and allows no other', (role) => {
    const objects = [];
    JSON.parse(readFileSync(launchOf('codex', role).after('--output-schema'), 'utf8'), (_, value) => {
      if (value?.type === 'object') objects.push(value);
      return value;
    });
    expect(objects.at(-1).required).toEqual(Object.keys(ANSWER_SCHEMAS[role].shape));
    for (const each of objects) {
      expect(each).toMatchObject({ required: Object.keys(each.properties), additionalProperties: false });
    }
  });

  test.each([
    ['ollama', false],
    ['openai', true],
  ])('for Codex with the provider %s is sent: %s', (provider, isSent) => {
    const env = { CODEX_HOME: scratchFolder() };
    writeFileSync(join(env.CODEX_HOME, 'config.toml'), `model_provider = "${provider}"\n`);
    expect(launchOf('codex', 'validate', { env }).command.includes('--output-schema')).toBe(isSent);
  });
});

// These events have the shapes that the programs printed against a mock model.
const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const verdict = (result) => ({ verdict: result, criteria: [{ id: 'AC-1', result, evidence_refs: ['a.js:1'] }] });
const said = (block, model = 'served') => ({ type: 'assistant', message: { model, content: [block] } });
const prose = (answer) => said({ type: 'text', text: JSON.stringify(answer) });
const offered = (input) => said({ type: 'tool_use', name: 'StructuredOutput', input });
const accepted = (answer) => [offered(answer), { type: 'result', is_error: false, structured_output: answer }];
const READ = said({ type: 'tool_use', name: 'Read', input: { file_path: 'a.js' } });
const piece = (content, role = 'assistant') => ({ type: 'message', role, content });

function ending(name, role, { stdout = '', stderr = '', exit_code = 0 }) {
  const { read, folder } = launchOf(name, role);
  const reply = read({ stdout, stderr, hasPassed: exit_code === 0 });
  const result = agentResultOf(role, { exit_code, signal: null, timed_out: false }, reply, join(folder, 'none'));
  return { said: result.failure ?? result.answer?.verdict, model: reply.model };
}

describe('Claude Code’s events', () => {
  test('are shown as plain lines, however they are cut', () => {
    const output = lines({ type: 'system', subtype: 'init' }, READ, prose({ verdict: 'FAIL' }));
    const { display } = launchOf('claude', 'validate');
    expect(
      output
        .match(/[^]{1,7}/g)
        .map(display)
        .join(''),
    ).toBe('Read a.js\n{"verdict":"FAIL"}\n');
  });

  const misshapen = offered({ verdict: 'FAIL', findings: 'It breaks.' });
  const readFail = { type: 'user', message: { content: [{ type: 'text', text: JSON.stringify(verdict('FAIL')) }] } };
  test.each([
    ['a PASS', [READ, readFail, ...accepted(verdict('PASS'))], 'PASS'],
    ['a PASS whose form was mended', [offered({ verdict: 'PASS', criteria: 1 }), ...accepted(verdict('PASS'))], 'PASS'],
    ['a PASS in prose alone', [prose({}), { type: 'result', result: JSON.stringify(verdict('PASS')) }], 'PASS'],
    ['a FAIL in prose, then a PASS', [prose(verdict('FAIL')), ...accepted(verdict('PASS'))], 'FAIL'],
    ['a misshapen FAIL, then a PASS', [misshapen, READ, ...accepted(verdict('PASS'))], 'FAIL'],
    ['a FAIL that never fits', [misshapen, { type: 'result', is_error: true, errors: ['No valid output'] }], 'FAIL'],
    [
      'a PASS, then an error',
      [
        offered(verdict('PASS')),
        said({ type: 'text' }, '<synthetic>'),
        { type: 'result', is_error: true, result: 'Run /login' },
      ],
      'reported an error: Run /login.',
    ],
  ])('%s', (_, events, expected) => {
    expect(ending('claude', 'validate', { stdout: lines(...events) })).toEqual({ said: expected, model: 'served' });
  });
});

describe('Gemini’s events', () => {
  test('give the model’s words and not the prompt’s, and the model that did the work', () => {
    const text = JSON.stringify(verdict('PASS'));
    const models = { small: { input_tokens: 50 }, large: { input_tokens: 900 } };
    const stdout = lines(
      piece(JSON.stringify(verdict('FAIL')), 'user'),
      piece(text.slice(0, 9)),
      piece(text.slice(9)),
      {
        type: 'result',
        status: 'success',
        stats: { models },
      },
    );
    expect(ending('gemini', 'validate', { stdout })).toEqual({ said: 'PASS', model: 'large' });
  });

  const BLOCKED = [
    { type: 'error', message: 'It was blocked.' },
    { type: 'result', status: 'error' },
  ];
  test.each(ROLES)('make a blocked reply a failed launch as %s, though it exits 0', (role) => {
    expect(ending('gemini', role, { stdout: lines(...BLOCKED) }).said).toBe('reported an error: It was blocked.');
  });

  test('keep a FAIL that came before an error', () => {
    const stdout = lines(piece(JSON.stringify(verdict('FAIL'))), ...BLOCKED);
    expect(ending('gemini', 'validate', { stdout }).said).toBe('FAIL');
  });
});

test('Codex’s model and last error are read, and no path is kept', () => {
  const error = String.raw`See /opt/a/b.log or C:\Users\me\c and https://example.org/a/b`;
  const stderr = `workdir: /p\nmodel: large\nexec\nmodel: other\nERROR: from a test\nERROR: ${error}\n`;
  expect(ending('codex', 'validate', { stderr, exit_code: 1 })).toEqual({
    said: 'exited 1: See … or … and https://example.org/a/b.',
    model: 'large',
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
