// What the runtime holds against a change before any validator is asked.
import type { BriefCheck } from '../contracts/agent-protocol.ts';
import type { CheckFactsEntry, Facts } from '../contracts/facts-schema.ts';
import type { Result } from '../contracts/fields.ts';
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import { checkReference } from '../contracts/references.ts';
import { INTEGRITY_FINDING, NOT_BLOCKING_CLASS } from '../contracts/standing.ts';
import { COMMAND_COPY_FILE } from '../contracts/store-layout.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { linesToAllow, oldTestsFault } from '../experiment/old-tests.ts';
import { isRunnerSettings } from '../experiment/runner-settings.ts';
import { quote, someOf } from '../wording.ts';
import type { Subject } from './callbacks.ts';
import { briefCheckOf, referenceTo, type Checked } from './checks.ts';
import { describeRuns } from './facts.ts';

export type Finding = Verdict['findings'][number];

/** A finding, and the result that it forces. A check that does not block forces none. */
export interface Objection {
  finding: Finding;
  forces?: Result;
}

export const OLD_TESTS_CLASS = 'old-tests';
const MOST_PATHS_NAMED = 50;
const named = (paths: readonly string[]) => someOf(paths.map(quote), MOST_PATHS_NAMED);

export const integrityFinding = (summary: string): Finding => ({
  id: INTEGRITY_FINDING,
  summary,
  evidence_refs: ['runtime'],
});

function nestedRepository({ nestedRepositories = [] }: Subject): Objection[] {
  if (nestedRepositories.length === 0) return [];
  const summary = `No clone would have the files in ${named(nestedRepositories)}: a nested Git repository needs a commit and an entry in .gitmodules. Remove its .git folder (and run \`git rm --cached\` on it if it was added), add it with \`git submodule add\`, or ignore it.`;
  return [{ finding: { id: 'validate.nested-repository', summary, evidence_refs: ['runtime'] }, forces: 'FAIL' }];
}

function scopeBreach({ outsideScope }: Subject): Objection[] {
  if (outsideScope.length === 0) return [];
  const summary = `Changed outside the write scope: ${named(outsideScope)}.`;
  const finding = { id: 'validate.scope', class: 'write-scope', summary, evidence_refs: ['runtime-scope'] };
  return [{ finding, forces: 'FAIL' }];
}

const WHERE = ' It ran in a clean checkout, where a local file such as .env is missing unless `setup` copies it.';

function failures({ checks, failedSetup, isInPlace }: Checked): Objection[] {
  if (failedSetup && !hasPassed(failedSetup)) {
    const summary = `\`setup\` ${describeEnding(failedSetup)}, so no check ran.${WHERE}`;
    return [{ finding: { id: 'validate.setup', summary, evidence_refs: [checkReference('setup')] }, forces: 'FAIL' }];
  }
  return checks
    .filter(({ run }) => !hasPassed(run))
    .map((each) => {
      const { id, blocking } = each.check;
      const ended = `The check ${quote(id)} ${describeEnding(each.run)}.`;
      const summary = ended + (blocking ? '' : ' It is not blocking.') + (isInPlace ? '' : WHERE);
      const finding = { id: `check.${id}`, summary, evidence_refs: [referenceTo(each)] };
      return blocking ? { finding, forces: 'FAIL' } : { finding: { ...finding, class: NOT_BLOCKING_CLASS } };
    });
}

function alteration({ checks, failedSetup }: Checked): Objection[] {
  const first = checks.find(({ run }) => run.altered);
  const paths = (first?.run ?? failedSetup)?.altered;
  if (!paths) return [];
  const who = first ? `The check ${quote(first.check.id)}` : '`setup`';
  const which = paths.length > 0 ? `: it wrote ${named(paths)}` : '';
  const summary = `${who} altered the change${which}. Have it write only to ignored paths, or run it first.`;
  return [{ finding: integrityFinding(summary), forces: 'NOT_PROVEN' }];
}

/** Files that may also say which tests run. */
const OTHER_SETTINGS = /(?:^|\/)(?:\.[^/]*rc[^/]*|[^/]*config[^/]*|[^/]*\.(?:toml|ini|cfg|sh))$/;

/** The paths whose listing lets this change through. With nothing left to put back, the head's own run decides. */
function pathsToList({ head, tests }: CheckFactsEntry, files: Facts['files']): string[] {
  const putBack = tests?.put_back ?? [];
  const added = new Set(files.filter(({ change }) => change === 'added').map(({ path }) => path));
  const code = files.filter(({ kind, listed }) => kind !== 'test' && !listed).map(({ path }) => path);
  // Where no test failed, the settings may be why fewer ran.
  const hasFailed = Boolean((tests?.old_tests ?? head).counts?.failed);
  const settings = code.filter((path) => !hasFailed && (isRunnerSettings(path) || OTHER_SETTINGS.test(path)));
  const paths = [...new Set([...putBack, ...settings])].sort((a, b) => Number(added.has(a)) - Number(added.has(b)));
  return (paths.length > 0 ? paths : code).slice(0, MOST_PATHS_NAMED);
}

function brokenOldTests({ checks, files, given_tests }: Facts): Objection[] {
  return checks.flatMap((check) => {
    const fault = oldTestsFault(check, files, given_tests);
    if (!fault) return [];
    const putBack = check.tests?.put_back ?? [];
    const tried = putBack.length > 0 ? ` with ${named(putBack)} as before the change` : '';
    const summary = [
      `The old tests of the check ${quote(check.id)} do not hold${tried}: ${fault}.`,
      'Mend the code so that they all run and pass. If they are meant to change, the intent’s author must list them in it.',
      `\n\n${linesToAllow(pathsToList(check, files))}`,
    ].join(' ');
    const finding = {
      id: `tests.${check.id}`,
      class: OLD_TESTS_CLASS,
      summary,
      evidence_refs: [checkReference(check.id)],
    };
    return { finding, forces: 'FAIL' };
  });
}

/** No diff shows the gate's own program, so a PASS would vouch for code that nobody has read. */
function editedGate({ files }: Facts): Objection[] {
  if (!files.some(({ path, change }) => path === COMMAND_COPY_FILE && change === 'modified')) return [];
  const summary = `The change edits the gate’s own program, ${quote(COMMAND_COPY_FILE)}, which no validator can read. Undo that edit. The file is renewed in a change of its own.`;
  return [{ finding: integrityFinding(summary), forces: 'NOT_PROVEN' }];
}

export function objectionsTo(subject: Subject, checked: Checked, facts?: Facts): Objection[] {
  return [
    ...scopeBreach(subject),
    ...nestedRepository(subject),
    ...failures(checked),
    ...alteration(checked),
    ...(facts ? [...brokenOldTests(facts), ...editedGate(facts)] : []),
  ];
}

/** The checks as an agent is told of them, and any other run whose log a repair will need. */
export function briefChecksOf({ checks, failedSetup }: Checked, facts?: Facts): BriefCheck[] {
  return [
    ...(failedSetup ? [briefCheckOf('setup', failedSetup)] : []),
    ...checks.flatMap((each) => {
      const { id, blocking } = each.check;
      const oldTests =
        facts && oldTestsFault(describeRuns(each), facts.files, facts.given_tests) && each.tests?.oldTests;
      const own = briefCheckOf(id, each.run, referenceTo(each), blocking);
      return oldTests ? [own, briefCheckOf(`${id}, with the old tests`, oldTests)] : [own];
    }),
  ];
}
