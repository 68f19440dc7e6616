/** A relation is written in one record's front matter under `key`; the reverse is derived for the other record. */
export const RELATIONS = [
  { key: 'supersedes', label: 'Supersedes', reverseKey: 'supersededBy', reverseLabel: 'Superseded by' },
  { key: 'amends', label: 'Amends', reverseKey: 'amendedBy', reverseLabel: 'Amended by' },
  { key: 'buildsOn', label: 'Builds on', reverseKey: 'builtOnBy', reverseLabel: 'Built on by' },
  { key: 'cites', label: 'Cites', reverseKey: 'citedBy', reverseLabel: 'Cited by' },
] as const;

export type Relation = (typeof RELATIONS)[number];
export type RelationKey = Relation['key'] | Relation['reverseKey'];
