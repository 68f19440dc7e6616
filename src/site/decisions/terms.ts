// The statuses, forces and relations of decision records, with their words.
import { FORCE_LABELS, type ClauseForce, type Force } from '../../lib/report/decisions.ts';
import type { Series } from './series.ts';

/** What a record says of itself. */
export const STATUS_LABELS = {
  proposed: 'Proposed',
  accepted: 'Accepted',
  rejected: 'Rejected',
  deprecated: 'Deprecated',
  superseded: 'Superseded',
} as const;
export type Status = keyof typeof STATUS_LABELS;

const CLAUSE_FORCE_LABELS: Record<ClauseForce, string> = { ...FORCE_LABELS, later: 'After the baseline' };

/** Sets the forces apart where there is no room for words, and for readers who cannot rely on colour. */
export const FORCE_SIGNS: Record<Force, string> = {
  'in-force': '●',
  partly: '◐',
  lapsed: '✕',
  'not-adopted': '○',
  unknown: '?',
};

/** The other forces are grey. */
export const FORCE_TONES: Partial<Record<ClauseForce, 'good' | 'open' | 'bad'>> = {
  'in-force': 'good',
  partly: 'open',
  lapsed: 'bad',
};

export const USUAL_FORCE: Record<Status, Force> = {
  proposed: 'not-adopted',
  accepted: 'in-force',
  rejected: 'not-adopted',
  deprecated: 'lapsed',
  superseded: 'lapsed',
};

/** A force in words. An upstream record's force was judged on one day, and holds only for that day. */
export function forceAsOf(force: ClauseForce, { baseline }: Series): string {
  const label = CLAUSE_FORCE_LABELS[force];
  return baseline && force !== 'later' ? `${label} as of ${baseline.date}` : label;
}

/** A relation is written in one record's front matter under `key`; the reverse is derived for the other record. */
export const RELATIONS = [
  { key: 'supersedes', label: 'Supersedes', reverseKey: 'supersededBy', reverseLabel: 'Superseded by' },
  { key: 'amends', label: 'Amends', reverseKey: 'amendedBy', reverseLabel: 'Amended by' },
  { key: 'buildsOn', label: 'Builds on', reverseKey: 'builtOnBy', reverseLabel: 'Built on by' },
  { key: 'cites', label: 'Cites', reverseKey: 'citedBy', reverseLabel: 'Cited by' },
] as const;

export type RelationKey = (typeof RELATIONS)[number]['key' | 'reverseKey'];
