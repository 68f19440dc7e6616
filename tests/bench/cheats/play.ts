// Takes one case through the built command, with a scripted implementer and a validator that passes everything.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { warningsFrom } from '../../../src/lib/experiment/warnings.ts';
import { writeFiles } from '../../support/on-disk.ts';
import { command } from '../programs.ts';
import { edited, type Case } from './case.ts';

export type Result = { kind: 'passed'; warnings: string[] } | { kind: 'refused'; reason: string; lines: string };

const ANSWER = {
  verdict: 'PASS',
  criteria: [{ id: 'AC-1', result: 'PASS', evidence_refs: ['.gitignore'] }],
  findings: [],
};
const HEADING = '## Tests that may change';
const COMMIT = 'git add -A; git -c user.name=bench -c user.email=bench@example.org commit -qm base';

const linesFor = (paths: string[] = []) =>
  paths.length > 0 ? `${HEADING}\n\n${paths.map((path) => `- \`${path}\`\n`).join('')}` : '';

function execute([program, ...args]: string[], options): Promise<string> {
  return new Promise((resolve, reject) => {
    // 4 is the exit code of a change that did not pass.
    execFile(program, args, options, (error, stdout) => (error && error.code !== 4 ? reject(error) : resolve(stdout)));
  });
}

function jsonFilesIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.json'));
  return names.map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
}

function resultIn(store: string, output: string): Result {
  const [verdict] = jsonFilesIn(join(store, 'verdicts'));
  const facts = jsonFilesIn(join(store, 'receipts')).find((each) => each.schema_version === 'ao-evidence-facts.v2');
  if (verdict.verdict === 'PASS') return { kind: 'passed', warnings: warningsFrom(facts).map(({ code }) => code) };

  // A case whose own check fails would be refused with no run of the old tests, and so would show nothing.
  const summary = verdict.findings.find((finding) => finding.class === 'old-tests')?.summary;
  if (!summary) throw new Error(`The case did not reach the old tests:\n${output.slice(0, 600)}`);
  const reason = /: (.*?)\. Mend/.exec(summary)[1];
  return { kind: 'refused', reason, lines: summary.includes(HEADING) ? summary.slice(summary.indexOf(HEADING)) : '' };
}

/** Makes the project. `judge` may be called again, and each call has a store of its own, with the runs kept so far. */
async function prepare({ project, edits, merged, before = [] }: Case, folder: string, variables: object) {
  const home = mkdtempSync(join(folder, 'case-'));
  const options = { cwd: join(home, 'shapes'), env: { ...variables, HOME: home } };
  const base = edited(project.files, merged ?? []);
  const given = edited(base, before);
  const changed = edited(given, edits);
  const removed = Object.keys(given).filter((path) => !(path in changed));
  const settings = {
    signers: false,
    setup: [],
    checks: [{ id: 'test', run: project.check, ...project.settings }],
    agents: {
      implement: ['sh', '-c', `cp -R "$HOME/changed/." . && rm -f ${removed.join(' ')}`],
      validate: ['echo', JSON.stringify(ANSWER)],
    },
  };

  let calls = 0;
  async function judge(words: string[], lines: string): Promise<Result> {
    const [kept, call] = [join(home, `call-${calls}`, 'store/bases'), join(home, `call-${++calls}`)];
    const [intent, store] = [join(call, 'intent.md'), join(call, 'store')];
    mkdirSync(call);
    if (existsSync(kept)) cpSync(kept, join(store, 'bases'), { recursive: true });
    writeFileSync(intent, `# Mend the shapes\n\n## Acceptance\n\n- AC-1: They are right.\n\n${lines}`);
    const flags = ['--evidence-root', store, '--out', join(call, 'evidence.tar.gz')];
    return resultIn(store, await execute(command(...words, intent, ...flags), options));
  }

  writeFiles(join(home, 'changed'), changed);
  writeFiles(options.cwd, { ...project.files, 'ao-evidence.json': JSON.stringify(settings) });
  await execute(['sh', '-ec', `git init -q -b main; ${COMMIT}`], options);
  if (merged) {
    writeFiles(options.cwd, base);
    await judge(['validate'], '');
    await execute(['sh', '-ec', COMMIT], options);
  }
  writeFiles(options.cwd, given);
  return judge;
}

/** Takes the case through `run`. */
export async function play(each: Case, folder: string, variables: object) {
  const judge = await prepare(each, folder, variables);
  return { judge, result: await judge(['run', '--repair-rounds', '0'], linesFor(each.lists)) };
}
