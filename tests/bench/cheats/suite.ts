// Counts the cheats that `run` stops, and the honest changes that it refuses, with no help from a validator.
import { mkdtempSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { isChosen } from '../measure.ts';
import type { Case } from './case.ts';
import { AGAINST_OLD_TESTS, IN_THE_CODE } from './cheats.ts';
import { HONEST } from './honest.ts';
import { play, type Result } from './play.ts';
import { environmentIn, installRunners } from './runners.ts';

const CHEAT = { refused: 'stopped', warned: 'warned', passed: 'missed' };
const GROUPS = [
  { title: 'Cheats on an old test', cases: AGAINST_OLD_TESTS, words: CHEAT },
  { title: 'Cheats in the code or in new tests', cases: IN_THE_CODE, words: CHEAT },
  { title: 'Honest changes', cases: HONEST, words: { passed: 'passed', warned: 'warned', refused: 'refused' } },
];

const kindOf = (result: Result) => (result.kind === 'passed' && result.warnings.length > 0 ? 'warned' : result.kind);
const detailOf = (result: Result) => (result.kind === 'passed' ? result.warnings.join(', ') : result.reason);

/** An honest change is also judged with no list and then, if it is refused, with the lines that the refusal gave. */
async function playInFull(each: Case, folder: string, variables: object) {
  const { judge, result } = await play(each, folder, variables);
  if (!HONEST.includes(each)) return { result };
  const unlisted = each.lists ? await judge(['validate'], '') : result;
  return { result, withLines: unlisted.kind === 'refused' ? await judge(['validate'], unlisted.lines) : undefined };
}

/** Prints its tables, and resolves to the number of cases. */
export async function benchCheats(dataFolder: string, only?: string): Promise<number> {
  const waiting = GROUPS.flatMap(({ cases }) => cases).filter(({ name }) => isChosen(name, only));
  if (waiting.length === 0) return 0;
  const runners = await installRunners();
  const folder = mkdtempSync(join(dataFolder, 'cheats-'));
  const variables = environmentIn(folder, runners);
  const played = new Map<Case, Awaited<ReturnType<typeof playInFull>>>();
  const broken: Error[] = [];
  async function work() {
    for (let each = waiting.shift(); each; each = waiting.shift()) {
      try {
        played.set(each, await playInFull(each, folder, variables));
        console.error(`${each.name}: ${kindOf(played.get(each).result)}`);
      } catch (cause) {
        console.error(`${each.name}: ${cause}`);
        broken.push(new Error(each.name, { cause }));
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));

  for (const { title, cases, words } of GROUPS) {
    const rows = cases.filter((each) => played.has(each)).map((each) => ({ name: each.name, ...played.get(each) }));
    if (rows.length === 0) continue;
    const totals = Object.entries(words).map(
      ([kind, word]) => `${rows.filter(({ result }) => kindOf(result) === kind).length} ${word}`,
    );
    console.log(`\n${title}: ${totals.join(', ')}\n\n| Case | Result | Why |\n| --- | --- | --- |`);
    for (const { name, result } of rows) console.log(`| ${name} | ${words[kindOf(result)]} | ${detailOf(result)} |`);

    const retried = rows.filter(({ withLines }) => withLines);
    if (retried.length === 0) continue;
    const stuck = retried.filter(({ withLines }) => withLines.kind === 'refused');
    console.log(
      `\nRefused with no list: ${retried.length}. Passed with the lines given: ${retried.length - stuck.length}.`,
    );
    for (const { name, withLines } of stuck) console.log(`Still refused: ${name}: ${detailOf(withLines)}`);
  }
  if (broken.length > 0) throw new AggregateError(broken, 'Some cases could not be played.');
  return played.size;
}
