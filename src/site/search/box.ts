// Starlight's search dialog gets this class in place of Pagefind's own, which never reports a failed download:
// it goes on "searching", or finds nothing.
import type { PagefindUI as Box } from '@pagefind/default-ui';
import { asShown } from './results.ts';
import { indexedTerms, missingRecord } from './terms.ts';

interface Options {
  element: string;
  bundlePath: string;
}

/** The id of every decision record. `site/build/search.ts` supplies it. */
declare const RECORD_IDS: string[];

const TIMEOUT_MS = 30_000;

function failureNotice(retry: () => void): HTMLElement {
  const button = Object.assign(document.createElement('button'), { type: 'button', textContent: 'Try again' });
  button.addEventListener('click', retry);
  const notice = Object.assign(document.createElement('p'), {
    className: 'search-failure callout open',
    role: 'alert',
  });
  notice.append('Search could not be loaded. Check your connection, then try again or reload the page. ', button);
  return notice;
}

/** Says when the query asks for a record that the site does not have. The style sheet then hides the results. */
function watchForMissingRecords(root: HTMLElement): void {
  const notice = Object.assign(document.createElement('p'), {
    className: 'search-no-record callout open',
    role: 'status',
  });
  const update = () => {
    const missing = missingRecord(root.querySelector('input')?.value ?? '', RECORD_IDS);
    notice.textContent = missing ? `There is no record ${missing} on this site.` : '';
    if (root.lastChild !== notice) root.append(notice);
  };
  // Pagefind's Clear button and the Escape key empty the field without an input event.
  for (const type of ['input', 'click', 'keyup']) root.addEventListener(type, update);
}

/** Pagefind hides a failed fetch from its caller, so its fetches are watched. Others pass untouched. */
function watchFetches(folder: string, onStart: () => () => void): void {
  const plainFetch = fetch;
  window.fetch = async (address, init) => {
    if (typeof address !== 'string' || !address.startsWith(folder)) return plainFetch(address, init);
    const onFailure = onStart();
    try {
      const response = await plainFetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (!response.ok) throw new Error(`${address} answered ${response.status}.`);
      await response.clone().arrayBuffer();
      return response;
    } catch (error) {
      onFailure();
      throw error;
    }
  };
}

export class PagefindUI {
  readonly #options: Options;
  readonly #root: HTMLElement;
  readonly #notice = failureNotice(() => void this.#retry());
  #box?: Box;
  #attempt = 0;

  constructor(options: Options) {
    const root = document.querySelector<HTMLElement>(options.element);
    if (!root) throw new Error(`The page has no ${options.element}.`);
    this.#options = options;
    this.#root = root;
    watchFetches(options.bundlePath, () => this.#failureHandler());
    watchForMissingRecords(root);
    root.addEventListener('input', () => void this.#retry());
    addEventListener('online', () => void this.#retry());
    void this.#start();
  }

  /** Shows the notice, unless a later attempt has begun by then. */
  #failureHandler(): () => void {
    const attempt = this.#attempt;
    return () => {
      if (attempt === this.#attempt && !this.#notice.isConnected) this.#root.append(this.#notice);
    };
  }

  async #retry(): Promise<void> {
    if (!this.#notice.isConnected) return;
    this.#notice.remove();
    this.#attempt++;
    await this.#start();
  }

  async #start(): Promise<void> {
    const onFailure = this.#failureHandler();
    const loaded = await Promise.all([import('@pagefind/default-ui'), import('./printed.ts')]).catch(onFailure);
    if (!loaded) return;
    const [library, { findEntry }] = loaded;
    // A browser remembers a failed import. Pagefind appends its script's name, which here lands in the fragment.
    const bundlePath = this.#options.bundlePath + (this.#attempt ? `pagefind.js?attempt=${this.#attempt}#` : '');
    const typed = this.#root.querySelector('input')?.value;
    this.#box?.destroy();
    this.#box = new library.PagefindUI({
      ...this.#options,
      bundlePath,
      // A worker loaded by URL would escape the page's security policy.
      noWorker: true,
      processTerm: (query: string) => indexedTerms(query, findEntry(query)),
      processResult: asShown,
    });

    const field = this.#root.querySelector('input');
    field?.setAttribute('aria-label', field.title);
    field?.addEventListener('focus', () => void import(/* @vite-ignore */ `${bundlePath}pagefind.js`).catch(onFailure));
    if (typed) this.#box.triggerSearch(typed);
    if (this.#root.closest('dialog')?.open) field?.focus();
  }
}
