// Its own module, so that it is fetched beside the search box and not with each page's first script.
import { entryFinder, type PrintedMessages } from './messages.ts';

/** `site/build/search.ts` supplies them. */
declare const PRINTED_MESSAGES: PrintedMessages[];

export const findEntry = entryFinder(PRINTED_MESSAGES);
