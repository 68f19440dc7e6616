// A store's verdicts, whichever intent they were made for. Each file is read once.
import { remember } from '../../lib/collections.ts';
import { isPass } from '../../lib/contracts/standing.ts';
import type { Verdict } from '../../lib/contracts/verdict-schema.ts';
import type { ReadingContext } from '../project/context.ts';
import { StoreReader } from '../store/reader.ts';
import { Journal } from './journal.ts';

/** In a store's own form of a verdict, this stands only for the verdict's result. */
const PASS_MARK = '"verdict":"PASS"';

export function storedVerdicts({ project, storeFolder }: ReadingContext) {
  const contents = new Map<string, Buffer | undefined>();
  const parsed = new Map<string, Promise<Verdict | undefined>>();
  const reader = new StoreReader(storeFolder);
  const journals = new Map<string, Journal>();
  const journalOf = (digest: string) => remember(journals, digest, () => new Journal(project, storeFolder, digest));

  /** Most of a store is old passes, so only the files whose text is wanted are parsed. */
  async function whose(isWanted: (content: Buffer) => boolean): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const digest of reader.digestsOf('verdict')) {
      const content = remember(contents, digest, () => reader.readAt('verdict', digest));
      const verdict =
        content && isWanted(content) && (await remember(parsed, digest, () => reader.readVerdict(digest)));
      if (verdict) verdicts.push(verdict);
    }
    return verdicts.sort((a, b) => (a.validated_at < b.validated_at ? -1 : 1));
  }

  return {
    journalOf,

    /** Oldest first. */
    async notPassed() {
      return (await whose((content) => !content.includes(PASS_MARK))).filter((each) => !isPass(each));
    },

    onFiles: (manifestDigest: string) => whose((content) => content.includes(manifestDigest)),
  };
}
