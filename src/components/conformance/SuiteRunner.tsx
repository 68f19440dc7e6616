import { useState } from 'preact/hooks';
import { amount, count, errorMessage } from '../../lib/wording.ts';
import { withBase } from '../../site/base.ts';
import { SUITE_ADDRESS, verifierAddress, type Suite, type Vector } from '../../site/conformance/format.ts';
import type { Mismatch } from '../../site/conformance/run.ts';

const FRAME_MS = 16;

interface Run {
  message: string;
  /** With no tone, the run is under way. */
  tone?: 'good' | 'bad';
  progress?: { value: number; max: number };
  wrong?: [Vector, Mismatch[]][];
}

/** Lets the page paint and take input. A timer would slow to one turn a second in a background tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

async function runSuite(show: (run: Run) => void): Promise<Run> {
  if (!isSecureContext)
    return { message: 'The suite needs WebCrypto. Open this page over HTTPS or on localhost.', tone: 'bad' };
  const message = 'Running the suite…';
  show({ message });
  const response = await fetch(withBase(SUITE_ADDRESS));
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const { vectors } = (await response.json()) as Suite;
  const { runVector } = await import('../../site/conformance/run.ts');
  const [wrong, progress] = [[] as [Vector, Mismatch[]][], { value: 0, max: vectors.length }];
  let pausedAt = performance.now();
  for (const vector of vectors) {
    const mismatches = await runVector(vector);
    if (mismatches.length > 0) wrong.push([vector, mismatches]);
    progress.value++;
    if (performance.now() - pausedAt < FRAME_MS) continue;
    show({ message, progress });
    await nextTask();
    pausedAt = performance.now();
  }
  const totals = `${amount(vectors.length - wrong.length)} of ${count(vectors.length, 'vector')} gave the expected result.`;
  const faults = wrong.length > 0 ? `${count(wrong.length, 'mismatch', 'mismatches')}, listed below. ` : '';
  return { message: faults + totals, tone: faults ? 'bad' : 'good', progress, wrong };
}

export function SuiteRunner({ total }: { total: number }) {
  const [run, show] = useState<Run>();
  const isRunning = run && !run.tone;
  const start = () =>
    runSuite(show).then(show, (error: unknown) =>
      show({
        message: `The suite could not be loaded. Check the connection and reload the page. ${errorMessage(error)}`,
        tone: 'bad',
      }),
    );
  return (
    <div id="suite-runner" class="verifier not-content" data-tone={run?.tone} data-pagefind-ignore>
      <noscript>Running the suite needs JavaScript.</noscript>
      <div class="controls">
        {/* A disabled button would lose the keyboard's focus. */}
        <button class="button primary" aria-disabled={isRunning} onClick={() => void (isRunning || start())}>
          Run {count(total, 'vector')} in this browser
        </button>
        {run?.progress && <progress aria-label="Vectors run" {...run.progress} />}
      </div>
      <p role="status" class={`callout ${run?.tone ?? ''}`}>
        {run?.message}
      </p>
      <ul aria-label="Mismatches" class="stack">
        {run?.wrong?.map(([{ id, title }, mismatches]) => (
          <li key={id}>
            <a href={withBase(verifierAddress(id))}>{id}</a> {title}
            {mismatches.map(({ field, expected, actual }) => (
              <p key={field} class="quiet">
                <b>{field}</b>: expected {expected}; got {actual}
              </p>
            ))}
          </li>
        ))}
      </ul>
    </div>
  );
}
