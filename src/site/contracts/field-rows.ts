import type { RuleId } from '../../lib/rules/table.ts';

/** One row of a field table. */
export interface Field {
  /** Such as `criteria[].result`. */
  name: string;
  /** Backticks mark code, here and in the description. */
  type: string;
  optional: boolean;
  description: string;
  inPass?: { demand: string; rule: RuleId }[];
  /** Keeps the anchor apart from that of a namesake in another table on the page. */
  anchorPrefix?: string;
}

type Notes<Shape> = {
  [Key in keyof Shape]-?: undefined extends Shape[Key]
    ? [type: string, description: string, presence: 'optional']
    : [type: string, description: string];
};

/** The rows for a type that has no schema. The type check demands a note for each of its keys. */
export function rows<Shape>(prefix: string, notes: Notes<Shape>): Field[] {
  return Object.entries<string[]>(notes).map(([key, [type = '', description = '', presence]]) => ({
    name: prefix + key,
    type,
    description,
    optional: presence === 'optional',
  }));
}
