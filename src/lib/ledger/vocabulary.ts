// The ledger's fixed values. They are apart from the schema so that a command can list them without loading it.
export const LEDGER_VERSION = 'agentops-sdlc-provenance.v1';
export const MAX_LINE_BYTES = 2 ** 20;

export const NODE_TYPES = [
  'decision',
  'artifact',
  'bead',
  'scenario',
  'commit',
  'pr',
  'ci_run',
  'verdict',
  'learning',
  'agent',
] as const;

export const RELATIONS = [
  'wasGeneratedBy',
  'wasAssociatedWith',
  'wasDerivedFrom',
  'wasInformedBy',
  'wasAttributedTo',
  'wasInfluencedBy',
  'wasRevisionOf',
  'wasInvalidatedBy',
  'resolves',
] as const;

export const TRUST_TIERS = ['authored', 'inferred', 'mined'] as const;

/** What an intact chain does not show. Every result that says "intact" says this too. */
export const LEDGER_LIMITS =
  'The chain cannot show that records were cut off its end, that bead_id or merge_sha (which no hash covers) was edited, or that it was rebuilt with new hashes. Compare the tip with one that you kept.';

/** Where a project keeps its ledger, unless its settings name another place. */
export const DEFAULT_LEDGER = 'docs/provenance/ledger.jsonl';
