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

/** A summary's headline where there is only plain text to show it in. */
export const headlineText = ({ headline, caveat }: { headline: string; caveat?: string }) =>
  caveat ? `${headline} (${caveat})` : headline;
