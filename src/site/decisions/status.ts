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

/** Whether a record or a clause binds anyone now. */
export const FORCE_LABELS = {
  'in-force': 'In force',
  partly: 'Partly in force',
  lapsed: 'No longer in force',
  'not-adopted': 'Not adopted',
  unknown: 'Force not established',
} as const;
export type Force = keyof typeof FORCE_LABELS;

/** An amendment dated after the baseline is reported, but its force is not judged. */
const CLAUSE_FORCE_LABELS = { ...FORCE_LABELS, later: 'After the baseline' } as const;
export type ClauseForce = keyof typeof CLAUSE_FORCE_LABELS;

/** Sets the forces apart where there is no room for words, and for readers who cannot rely on colour. */
export const FORCE_SIGNS: Record<Force, string> = {
  'in-force': '●',
  partly: '◐',
  lapsed: '✕',
  'not-adopted': '○',
  unknown: '?',
};

export const USUAL_FORCE: Record<Status, Force> = {
  proposed: 'not-adopted',
  accepted: 'in-force',
  rejected: 'not-adopted',
  deprecated: 'lapsed',
  superseded: 'lapsed',
};

export function isForce(word: string): word is Force {
  return Object.hasOwn(FORCE_LABELS, word);
}

/** A force in words. An upstream record's force was judged on one day, and holds only for that day. */
export function forceAsOf(force: ClauseForce, { baseline }: Series): string {
  const label = CLAUSE_FORCE_LABELS[force];
  return baseline && force !== 'later' ? `${label} as of ${baseline.date}` : label;
}

/** "Accepted", or "Accepted, no longer in force" where the status alone would mislead. */
export function standing({ status, force, series }: { status: Status; force: Force; series: Series }): string {
  const label = STATUS_LABELS[status];
  return force === USUAL_FORCE[status] ? label : `${label}, ${forceAsOf(force, series).toLowerCase()}`;
}
