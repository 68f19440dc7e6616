import { amount, count, errorMessage } from '../../lib/wording.ts';
import { withBase } from '../../site/base.ts';
import { SUITE_ADDRESS, verifierAddress, type Suite, type Vector } from '../../site/conformance/format.ts';
import type { Mismatch } from '../../site/conformance/run.ts';

const FRAME_MS = 16;

async function fetchSuite(): Promise<Suite> {
  const response = await fetch(withBase(SUITE_ADDRESS));
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return (await response.json()) as Suite;
}

/** Lets the page paint and take input. A timer would slow to one turn a second in a background tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = resume;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

function element(tag: string, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function mismatchItem({ id, title }: Vector, mismatches: Mismatch[]): HTMLElement {
  const link = Object.assign(element('a', id), { href: withBase(verifierAddress(id)) });
  const lines = mismatches.map(({ field, expected, actual }) =>
    element('p', element('b', field), `: expected ${expected}; got ${actual}`),
  );
  return element('li', link, element('p', title), ...lines);
}

export function setUpRunner(root: HTMLElement) {
  const button = root.querySelector('button');
  const progress = root.querySelector('progress');
  const tally = root.querySelector('.tally');
  const status = root.querySelector('[role=status]');
  const list = root.querySelector('ul');
  if (!button || !progress || !tally || !status || !list) return;

  /** With no tone, the run is under way. */
  const show = (message: string, tone?: 'good' | 'bad') => {
    status.className = `callout ${tone ?? ''}`;
    status.textContent = message;
    // A disabled button would lose the keyboard's focus.
    button.ariaDisabled = String(!tone);
  };

  const run = async () => {
    list.replaceChildren();
    list.hidden = progress.hidden = true;
    tally.textContent = '';
    show('Running the suite…');
    const [{ vectors }, { runVector }] = await Promise.all([fetchSuite(), import('../../site/conformance/run.ts')]);
    Object.assign(progress, { max: vectors.length, value: 0, hidden: false });

    let pausedAt = performance.now();
    for (const [index, vector] of vectors.entries()) {
      const mismatches = await runVector(vector);
      if (mismatches.length > 0) {
        list.append(mismatchItem(vector, mismatches));
        list.hidden = false;
      }
      progress.value = index + 1;
      tally.textContent = `${amount(index + 1)} of ${amount(vectors.length)}`;
      if (performance.now() - pausedAt < FRAME_MS) continue;
      await nextTask();
      pausedAt = performance.now();
    }

    const wrong = list.childElementCount;
    const totals = `${amount(vectors.length - wrong)} of ${count(vectors.length, 'vector')} gave the expected result.`;
    if (wrong === 0) show(totals, 'good');
    else show(`${count(wrong, 'mismatch', 'mismatches')}, listed below. ${totals}`, 'bad');
  };

  button.addEventListener('click', () => {
    if (button.ariaDisabled === 'true') return;
    if (!isSecureContext) {
      show('The suite needs WebCrypto. Open this page over HTTPS or on localhost.', 'bad');
      return;
    }
    run().catch((error: unknown) =>
      show(`The suite could not be loaded. Check the connection and reload the page. ${errorMessage(error)}`, 'bad'),
    );
  });
}
