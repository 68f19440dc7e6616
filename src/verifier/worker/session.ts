import { parseChangedPaths } from '../../lib/checks/subject/changed-paths.ts';
import { packBundle } from '../../lib/create/bundle.ts';
import { packLink } from '../../lib/create/review-link.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { linksIn } from '../../lib/inputs/links.ts';
import type { VerifyRequest } from '../../lib/inputs/request.ts';
import type { ScenarioInput } from '../../lib/inputs/scenario.ts';
import { earliestFirst, originsOf } from '../../lib/ledger/origins.ts';
import type { DecisionIndex } from '../../lib/report/decisions.ts';
import { evidenceFilesOf, leftOutNote } from '../../lib/report/evidence-files.ts';
import { toMarkdown } from '../../lib/report/markdown.ts';
import { toReport } from '../../lib/report/report.ts';
import {
  fragmentOf,
  linkTo,
  longLinkNote,
  openLinks,
  PAGE_COMMAND,
  pinIn,
  withoutLabels,
} from '../../lib/report/share-url.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { reviewOf } from '../../lib/review/review.ts';
import { readSource, type ReviewSource } from '../../lib/review/source.ts';
import type { Input } from '../../lib/sources/input.ts';
import { Verifier } from '../../lib/verify.ts';
import type { Host, Item, VerifyJob } from '../protocol.ts';
import { detailOf } from './detail.ts';
import { inputFor } from './inputs.ts';
import { Lists, type Query } from './lists.ts';
import { overviewOf } from './overview.ts';

/** An error's fields do not survive the trip to the page, so its hint joins its message. */
function explain(error: unknown): string {
  if (error instanceof EvidenceError) return `${error.message} ${error.hint ?? ''}`.trim();
  throw error;
}

const SAMPLE_NOTE = '**This is one of the verifier’s samples. It is not about a real change.**';

/** The worker's side of the page: the inputs, the run under way and the latest result. */
export class Session {
  readonly #host: Host;
  readonly #verifier = new Verifier();
  readonly #inputs = new Map<number, Input>();
  #cancellation = new AbortController();
  #settled: Promise<unknown> = Promise.resolve();
  #result: { verification: Verification; lists: Lists; source?: Promise<ReviewSource> } | undefined;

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

  #request(inputs: Input[], job: VerifyJob): VerifyRequest {
    const intent = this.#inputs.get(job.intentId ?? -1);
    return {
      inputs,
      subject: this.#inputs.get(job.subjectId ?? -1),
      intent: intent?.type === 'file' ? intent : undefined,
      expect: job.expect,
      changed: job.changedText === '' ? undefined : parseChangedPaths(job.changedText),
      signers: job.signers?.text,
    };
  }

  /** Undefined if the run was cancelled or overtaken by another. */
  async verify(job: VerifyJob) {
    this.cancel();
    const { signal } = (this.#cancellation = new AbortController());
    const ids = new Map(job.itemIds.map((id) => [this.#inputs.get(id), id]));
    const running = this.#settled.then(() =>
      this.#verifier.verify(
        this.#request(
          [...ids.keys()].filter((input) => input !== undefined),
          job,
        ),
        {
          signal,
          onProgress: (done) => this.#host.progress(job.run, done),
        },
      ),
    );
    this.#settled = running.catch(() => undefined);
    await this.#settled;
    if (signal.aborted) return undefined;
    const result = (this.#result = { verification: await running, lists: new Lists() });
    return overviewOf(result.verification, result.lists, (input) => ids.get(input) ?? -1, job.site);
  }

  /** It is read after the result is shown, since an archive must be read through again. The next run waits for it. */
  async #source(): Promise<ReviewSource | undefined> {
    const result = this.#result;
    if (!result) return undefined;
    const { signal } = this.#cancellation;
    result.source ??= readSource(result.verification, { signal, citedFrom: 'subject' });
    this.#settled = result.source.catch(() => undefined);
    await this.#settled;
    return signal.aborted ? undefined : result.source;
  }

  async review() {
    const source = await this.#source();
    return source && reviewOf(source);
  }

  /** `sample` is the address of the example that is shown, if one is. */
  async markdown(site: string, decisions?: DecisionIndex, sample?: string): Promise<string | undefined> {
    const verification = this.#result?.verification;
    if (!verification) return undefined;
    if (sample) return `${SAMPLE_NOTE}\n\n${toMarkdown(verification, site, sample, undefined, decisions)}`;
    const link = await this.reviewLink(site);
    const whyNoLink =
      link?.error && verification.verdicts.length > 0 ? `\nThere is no review link. ${link.error}\n` : '';
    return toMarkdown(verification, site, link?.address, undefined, decisions) + whyNoLink;
  }

  page(listId: number, query: Query) {
    return this.#result?.lists.page(listId, query);
  }

  detail(verdictId: string) {
    return this.#result && detailOf(this.#result.verification, this.#result.lists, verdictId);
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

  async origins(ledgerIndex: number, node: string) {
    const ledger = this.#result?.verification.ledgers[ledgerIndex];
    const origins = ledger && (await originsOf(() => ledger.input.bytes.stream(), node, { records: ledger.records }));
    return origins && { ...origins, nodes: earliestFirst(origins) };
  }

  async reviewLink(site: string, withSource = false) {
    const verification = this.#result?.verification;
    if (!verification) return undefined;
    try {
      const { source, files, mismatching, ...link } = await packLink(
        verification,
        withSource ? await this.#source() : undefined,
      );
      const address = linkTo(site, link);
      const added = source && { held: source.held, leftOut: source.leftOut.length };
      const tooLong = longLinkNote(address);
      const notes = [leftOutNote(verification), tooLong && `${tooLong} There, send the page from ${PAGE_COMMAND}.`];
      return { address, files, mismatching: mismatching.slice(0, 20), notes, source: added };
    } catch (error) {
      return { error: explain(error), hasBundle: verification.verdicts.some((each) => each.selected && each.digest) };
    }
  }

  async bundle(): Promise<Blob | undefined> {
    if (!this.#result) return undefined;
    const files = (await evidenceFilesOf(this.#result.verification)).selected;
    return new Blob([(await packBundle(files)).content], { type: 'application/octet-stream' });
  }

  /** Gives nothing where the text holds no link, and an error where its links name different verdicts. */
  findLink(text: string) {
    const links = withoutLabels(linksIn(text));
    try {
      pinIn(links);
      return links.length > 0 ? { fragment: links.map(fragmentOf).join('') } : undefined;
    } catch (error) {
      return { error: explain(error) };
    }
  }

  /** A link that cannot be read keeps its pin, even a cut one, so that no other verdict passes for the one it meant. */
  async openLink(fragment: string): Promise<{ inputs: ScenarioInput[]; expect?: string; error?: string }> {
    const links = linksIn(fragment);
    let expect = '';
    try {
      expect = pinIn(links) ?? '';
      return await openLinks(links.length > 0 ? links : [{ pin: '' }]);
    } catch (error) {
      return { inputs: [], expect, error: explain(error) };
    }
  }
}
