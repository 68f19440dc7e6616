// Reads tests from what their runner prints. No test code is parsed, so any language will do.
import { remember } from '../collections.ts';
import { MISSED_THRESHOLD, NO_TEST, nothingEarlier, RUN_BOUNDS, SUMMARY_LINES } from './runners.ts';
import { addNames, addTo, emptyTally, type Tally } from './tally.ts';
import { endTapRun, newTapRun, readTapLine } from './tap.ts';

type Stream = 'stdout' | 'stderr';

/** A program's whole output, or one run inside it, which lasts until a line matches `end`. */
const newSection = (end?: RegExp) => ({ end, tally: emptyTally(), earlier: nothingEarlier(), tap: newTapRun() });
type Section = ReturnType<typeof newSection>;

/** How much is kept of each end of a long line. A result's name comes first, and `# SKIP` last. */
const END_LENGTH = 500;
const MOST_PROGRAMS = 20_000;
const MOST_NESTED = 20;

// eslint-disable-next-line no-control-regex -- These are a terminal's colours and cursor movements.
const ESCAPES = /\x1b(?:\[[\d;?]*[A-Za-z]|\(B)/g;

/**
 * What tools put before a workspace's lines: any text in brackets, or one or two words and then `:`, `|` or `>`. Labels
 * may be nested. The exceptions are the runners' own lines of that form.
 */
const LABEL =
  /^(?:(?!Tests:|Test Suites:|test result:|testing:|ok |AssertionError)(?:\[[^\]]+\]:?|[\w@.][\w@./:#-]*(?:(?<![:-]) [\w@./:#-]+)? *[:|│>])(?: |$))*/;

const shortened = (line: string) =>
  line.length > 2 * END_LENGTH ? line.slice(0, END_LENGTH) + line.slice(-END_LENGTH) : line;

/** `sections` are those that are open, the outermost first. */
function readSummaryLine(sections: Section[], line: string) {
  const section = sections.at(-1) as Section;
  // Go prints its first line again for every test.
  const mayOpen = !section.earlier.isGoVerbose && sections.length < MOST_NESTED;
  const opened = mayOpen && RUN_BOUNDS.find(([start]) => start.test(line));
  if (opened) sections.push(newSection(opened[1]));

  // A run counts by its own last line. Whatever else was counted inside it was printed by its tests, and is dropped.
  const endedAt = sections.findLastIndex(({ end }) => end?.test(line));
  const [ended] = endedAt > 0 ? sections.splice(endedAt) : [];
  const current = sections.at(-1) as Section;
  const [pattern, read] = SUMMARY_LINES.find(([each]) => each.test(line)) ?? [];
  read?.(pattern?.exec(line)?.[1] ?? '', current.tally, (ended ?? current).earlier, line);
}

/** Takes a check's output as it comes, in bounded memory. The summaries of several runs add up. */
export class OutputReader {
  missedThreshold = false;
  saysNoTest = false;
  /** By stream and label, since the lines of programs that run at once are mixed. */
  readonly #programs = new Map<string, Section[]>();
  readonly #unfinished = { stdout: '', stderr: '' };

  /** The text may end anywhere but inside a character: decode each stream with a `TextDecoder` of its own. */
  add(text: string, stream: Stream) {
    const lines = (this.#unfinished[stream] + text).split(/[\r\n]/).map(shortened);
    this.#unfinished[stream] = lines.pop() ?? '';
    for (const line of lines) this.#readLine(line.replace(ESCAPES, ''), stream);
  }

  /** Call it once, when the output has ended. */
  end(): Tally {
    this.add('\n', 'stdout');
    this.add('\n', 'stderr');
    const total = emptyTally();
    for (const { tally, tap } of [...this.#programs.values()].flat()) {
      endTapRun(tap, tally);
      if (tally.isCounted) addTo(total, tally);
      addNames(total.named, tally.named);
      total.hasFailure ||= tally.hasFailure;
      total.failedOutside += tally.failedOutside;
    }
    return total;
  }

  #readLine(printed: string, stream: Stream) {
    const label = LABEL.exec(printed)?.[0] ?? '';
    const line = printed.slice(label.length).trimEnd();
    if (line === '') return;

    const hasRoom = this.#programs.has(stream + label) || this.#programs.size < MOST_PROGRAMS;
    const sections = remember(this.#programs, hasRoom ? stream + label : stream, () => [newSection()]);
    const { tally, earlier, tap } = sections.at(-1) as Section;
    if (!readTapLine(tap, tally, line, earlier.line)) {
      this.missedThreshold ||= MISSED_THRESHOLD.test(line);
      this.saysNoTest ||= NO_TEST.test(line);
      const isInsideTap = tap.hasVersion && tap.planned === undefined;
      if (!isInsideTap) readSummaryLine(sections, line);
    }
    earlier.line = line;
  }
}
