/**
 * The worst comes first. `FILE_DIFFERS` is an incomplete result in which a loose file is not the judged file of its name.
 * `EXEMPT` is the gate's, for a pull request that needs no verdict. `WAIVED` is a signed waiver's, even where it
 * exits 0. `NOT_TESTED` and the three that start with `TESTS` are for test results with no verdict.
 */
export const STATUSES = [
  'INCONSISTENT',
  'NO_ALLOWED_SIGNER',
  'FAIL',
  'TESTS_FAIL',
  'NOT_PROVEN',
  'WAIVED',
  'FILE_DIFFERS',
  'UNCHECKED',
  'INCOMPLETE',
  'NOT_TESTED',
  'TESTS_CHANGED',
  'TESTS_HOLD',
  'PASS',
  'EXEMPT',
] as const;
export type SummaryStatus = (typeof STATUSES)[number];

/** With one of these, nothing is held against the change. */
export const CLEAN_STATUSES: SummaryStatus[] = ['TESTS_HOLD', 'PASS', 'EXEMPT'];

/** What an incomplete result may lack and still be headed PASS. The worst comes first. */
export const PASS_CAVEATS = {
  files: 'not compared with your files',
  history: 'earlier rounds judged other files',
  links: 'links and execute bits not checked',
  modes: 'execute bits not checked',
};

export interface Headline {
  /** The worse of "do the files agree" and "what does the verdict record". */
  status: SummaryStatus;
  /** The status or, where all the evidence holds and the result is still incomplete, what that evidence says. */
  headline: string;
  /** Set in that case. It must be shown beside the headline. */
  caveat?: string;
}

/** The one order of headlines, from worst to best. */
const ORDER = STATUSES.flatMap((status) => (status === 'PASS' ? [...Object.values(PASS_CAVEATS), status] : status));

/** The higher, the better the headline reads. */
export const rankOf = ({ status, headline, caveat }: Headline) =>
  ORDER.indexOf(headline === 'PASS' && caveat ? caveat : status);

/** A summary's headline where there is only plain text to show it in. */
export const headlineText = ({ headline, caveat }: Headline) => (caveat ? `${headline} (${caveat})` : headline);
