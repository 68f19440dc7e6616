/** A page whose text is now on others. */
interface Move {
  /** The id of the page that it leads to. */
  to: string;
  /** Where each of its published anchors leads: an anchor of that page, or an address from the site's root. */
  anchors: Record<string, string>;
}

const kept = (...ids: string[]) => Object.fromEntries(ids.map((id) => [id, `#${id}`]));
const merged = (target: string, ...ids: string[]) => Object.fromEntries(ids.map((id) => [id, target]));

/** By the id that the page had. */
export const MOVED: Record<string, Move> = {
  'architecture/memory': {
    to: 'guides/memory',
    anchors: {
      ...merged('#in-agentops', 'takes', 'yields', 'may-not', 'steps', 'what-an-entry-states'),
      ...kept('does-it-help', 'upstream-sources'),
    },
  },
  'architecture/repair': {
    to: 'architecture/rpi',
    anchors: {
      'direct-repair': '#repair',
      ...merged('#stalls', 'one-helper-per-stall', 'when-the-attempt-ends'),
      ...kept('bounds', 'stalls', 'in-this-project', 'upstream-sources'),
    },
  },
  'contracts/adapter': { to: 'guides/adapter', anchors: kept('invokeonce', 'runrepairphase', 'stop-reasons') },
  'contracts/packets': { to: 'guides/dispatch', anchors: kept('fields', 'overlap', 'outcomes') },
  'contracts/topic-page': {
    to: 'guides/memory',
    anchors: {
      ...kept('the-profile', 'reviews'),
      retirement: '#edit-or-retire-a-page',
      recall: '#which-pages-are-recalled',
    },
  },
  'guides/ledger': {
    to: 'contracts/ledger',
    anchors: kept('add-and-look-up', 'verify', 'record-every-verdict', 'mend-a-broken-ledger'),
  },
  'reference/runtime': {
    to: 'reference/cli',
    anchors: {
      ...kept('memory-check', 'memory-recall', 'memory-mine', 'memory-curate', 'memory-retire', 'dispatch'),
      memory: '#memory-check',
      provenance: '#provenance-add',
      library: '/reference/library/#exports',
    },
  },
};

/** Addresses that people guess, each with the page that it leads to. */
export const GUESSES = {
  conformance: 'reference/conformance',
  schemas: 'contracts',
  'contracts/verdict.v2': 'contracts/verdict',
  'contracts/subject-manifest.v1': 'contracts/subject-manifest',
  'contracts/rpi-report.v1': 'contracts/rpi-report',
  'contracts/ao-evidence-check.v1': 'contracts/receipts',
  'contracts/ao-evidence-facts.v1': 'contracts/facts',
  'contracts/ao-evidence-facts.v2': 'contracts/facts',
  'contracts/ao-evidence-results.v1': 'contracts/results',
};
