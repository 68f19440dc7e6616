import { LinkError, packLink, unpackLink } from '../../lib/report/share-url.ts';
import { toReport } from '../../lib/report/report.ts';
import type { ScenarioFile } from '../../lib/scenario.ts';
import type { Input } from '../../lib/sources/input.ts';
import { parseChangedPaths } from '../../lib/checks/subject/changed-paths.ts';
import type { Verification } from '../../lib/verification.ts';
import { Verifier } from '../../lib/verify.ts';
import type { Detail, Host, Item, Job, Overview, Page, Query } from '../protocol.ts';
import { detailOf } from './detail.ts';
import { inputFor } from './inputs.ts';
import { Listings } from './listings.ts';
import { overviewOf } from './overview.ts';

async function orLinkError<Value>(make: () => Value | Promise<Value>): Promise<{ value: Value } | { error: string }> {
  try {
    return { value: await make() };
  } catch (error) {
    if (error instanceof LinkError) return { error: error.message };
    throw error;
  }
}

/** The worker's side of the page: the inputs, the run under way and the latest result. */
export class Session {
  readonly #host: Host;
  readonly #verifier = new Verifier();
  readonly #inputs = new Map<number, Input>();
  #cancellation = new AbortController();
  #settled: Promise<unknown> = Promise.resolve();
  #result: { verification: Verification; listings: Listings } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  add(items: Item[]) {
    for (const item of items) this.#inputs.set(item.id, inputFor(item, this.#host));
  }

  forget(ids: number[]) {
    for (const id of ids) this.#inputs.delete(id);
  }

  cancel() {
    this.#cancellation.abort();
    this.#result = undefined;
  }

  /** Undefined if the run was cancelled or overtaken by another. */
  async verify({ run, itemIds, subjectId, intentId, expect, changedText, site }: Job): Promise<Overview | undefined> {
    this.cancel();
    const { signal } = (this.#cancellation = new AbortController());
    const ids = new Map(
      itemIds.flatMap((id) => [this.#inputs.get(id) ?? []].flat().map((input) => [input, id] as const)),
    );
    const intent = this.#inputs.get(intentId ?? -1);
    const changed = parseChangedPaths(changedText);
    const request = {
      inputs: [...ids.keys()],
      subject: this.#inputs.get(subjectId ?? -1),
      intent: intent?.type === 'file' ? intent : undefined,
      expect,
      changed: changed.length > 0 ? changed : undefined,
    };
    const running = this.#settled.then(() =>
      this.#verifier.verify(request, { signal, onProgress: (done) => this.#host.progress(run, done) }),
    );
    this.#settled = running.catch(() => undefined);
    await this.#settled;
    if (signal.aborted) return undefined;
    const result = (this.#result = { verification: await running, listings: new Listings() });
    return overviewOf(result.verification, result.listings, (input) => ids.get(input) ?? -1, site);
  }

  page(listingId: number, query: Query): Page<unknown> | undefined {
    return this.#result?.listings.page(listingId, query);
  }

  detail(verdictId: string): Detail | undefined {
    return this.#result && detailOf(this.#result.verification, this.#result.listings, verdictId);
  }

  report(): Blob | undefined {
    const json = this.#result && JSON.stringify(toReport(this.#result.verification), null, 2);
    return json ? new Blob([json, '\n'], { type: 'application/json' }) : undefined;
  }

  async content(itemId: number): Promise<Blob | undefined> {
    const input = this.#inputs.get(itemId);
    return input?.type === 'file'
      ? new Blob([await input.bytes.read()], { type: 'application/octet-stream' })
      : undefined;
  }

  packLink(verdictId: string) {
    const record = this.#result?.verification.verdicts.find(({ id }) => id === verdictId);
    return record && orLinkError(() => packLink(record));
  }

  unpackLink(packed: string) {
    return orLinkError<ScenarioFile[]>(() => unpackLink(packed));
  }
}
