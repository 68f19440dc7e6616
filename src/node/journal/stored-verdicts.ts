// A store's verdicts, whichever intent they were made for. Each file is read once.
import { remember } from '../../lib/collections.ts';
import { isPass } from '../../lib/contracts/standing.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { Project } from '../project/project.ts';
import { StoreReader } from '../store/reader.ts';
import { Journal } from './journal.ts';

/** In a store's own form of a verdict, this stands only for the verdict's result. */
const PASS_MARK = '"verdict":"PASS"';

export class StoredVerdicts {
  readonly #reader: StoreReader;
  readonly #contents = new Map<string, Buffer | undefined>();
  readonly #verdicts = new Map<string, Promise<Verdict | undefined>>();
  readonly journalOf: (intentDigest: string) => Journal;

  constructor(project: Project, storeFolder: string) {
    this.#reader = new StoreReader(storeFolder);
    const journals = new Map<string, Journal>();
    this.journalOf = (digest) => remember(journals, digest, () => new Journal(project, storeFolder, digest));
  }

  /** Most of a store is old passes, so only the files whose text is wanted are parsed. */
  async #whose(isWanted: (content: Buffer) => boolean): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const digest of this.#reader.digestsOf('verdict')) {
      const content = remember(this.#contents, digest, () => this.#reader.readAt('verdict', digest));
      const verdict =
        content &&
        isWanted(content) &&
        (await remember(this.#verdicts, digest, () => this.#reader.readVerdict(digest)));
      if (verdict) verdicts.push(verdict);
    }
    return verdicts.sort((a, b) => (a.validated_at < b.validated_at ? -1 : 1));
  }

  /** Oldest first. */
  async notPassed(): Promise<Verdict[]> {
    return (await this.#whose((content) => !content.includes(PASS_MARK))).filter((each) => !isPass(each));
  }

  onFiles(manifestDigest: string): Promise<Verdict[]> {
    return this.#whose((content) => content.includes(manifestDigest));
  }
}
