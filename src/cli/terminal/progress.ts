// Shows `validate` and `run` at work, on standard error.
import { stripVTControlCharacters } from 'node:util';
import { shortDigest, shorten } from '../../lib/wording.ts';
import type { Observer, Step } from '../../node/observer.ts';
import { Page } from './page.ts';
import { programEcho, toStderr, warn } from './streams.ts';

const QUIET_MS = 30_000;

const TRIALS = {
  head: { files: '', purpose: '' },
  base: { files: ' on the base', purpose: ', to count its tests' },
  'old-tests': { files: ' with the old tests', purpose: ', which must still pass' },
  'old-code': { files: ' on the old code', purpose: ', where the new tests should fail' },
};

/** What a step is called, and what more is said of it as it starts. */
function wordsFor({ kind, name, checkout }: Step): { title: string; more: string } {
  const { files, purpose } = TRIALS[checkout?.purpose ?? 'head'];
  if (kind === 'check') return { title: `check ${name}${files}`, more: purpose };
  return { title: kind + files, more: ` (${shorten(name, 80)})` };
}

export function duration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export function addTail(page: Page, tail: string) {
  if (!tail) return;
  const text = stripVTControlCharacters(tail).replaceAll('\t', '    ');
  for (const line of text.split(/\r\n?|\n/)) page.line('    | ', line, String, page.colors.dim);
}

export function progress({ rounds }: { rounds: boolean }): Observer {
  const startedAt = Date.now();
  let isMidLine = false;
  function show(round: number | undefined, write: (page: Page, lead: string) => void) {
    const page = new Page({ stream: process.stderr });
    const seconds = Math.floor((Date.now() - startedAt) / 1000);
    const clock = `[${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}] `;
    write(page, rounds && round !== undefined ? `${clock}round ${round}: ` : clock);
    toStderr((isMidLine ? '\n' : '') + page.toString());
    isMidLine = false;
  }

  return {
    warning: warn,
    verdict: ({ verdict, artifact_digest, findings }, round) =>
      show(round, (page, lead) => {
        page.line(lead, `${verdict}, verdict ${shortDigest(artifact_digest)}`, page.colors.bold, page.colors.dim);
        // A run's last verdict is summed up at its end, and the earlier ones only here.
        for (const { summary } of rounds ? findings : [])
          page.line('    - ', shorten(summary.split('\n')[0] ?? '', 500));
      }),
    step(step) {
      const { kind, round, checkout } = step;
      const { title, more } = wordsFor(step);
      const [stepAt, echo] = [Date.now(), programEcho()];
      const isAgent = kind !== 'check' && kind !== 'setup';
      // The base and the old code are expected to fail a check, so that is no news.
      const mayFail = kind === 'check' && (checkout?.purpose === 'base' || checkout?.purpose === 'old-code');
      const say = (text: string) => show(round, (page, lead) => page.line(lead, text, String, page.colors.dim));
      const timer = setInterval(() => say(`${title} is still running`), QUIET_MS).unref();
      say(title + more);
      return {
        output(chunk, stream) {
          if (chunk.length === 0) return undefined;
          timer.refresh();
          isMidLine = chunk.at(-1) !== 0x0a;
          return echo(chunk, stream);
        },
        end({ failure, log }) {
          clearInterval(timer);
          show(round, (page, lead) => {
            const ended = `${failure ?? (isAgent ? 'ended' : 'passed')} after ${duration(Date.now() - stepAt)}`;
            const isBad = failure !== undefined && !mayFail;
            page.line(lead, `${title} ${ended}`, isBad ? page.colors.red : String, page.colors.dim);
            if (!isBad || !log) return;
            addTail(page, log.tail);
            page.line('    ', `The whole log: ${log.file}`, page.colors.dim);
            if (checkout) page.line('    ', `It ran in the clean checkout ${checkout.folder}`, page.colors.dim);
          });
        },
      };
    },
  };
}
