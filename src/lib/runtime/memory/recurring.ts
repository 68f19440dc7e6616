// What goes wrong again and again across separate intents.
import { groupBy } from '../../collections.ts';
import { describeEnding, hasPassed } from '../../contracts/receipt-ending.ts';
import type { Receipt } from '../../contracts/receipt-schema.ts';
import type { Verdict } from '../../contracts/verdict-schema.ts';
import { shorten } from '../../wording.ts';

/** Many rounds on one intent are one incident, so intents are what is counted. */
export const FEWEST_INTENTS = 3;

/** One stored verdict, with what it leads to. */
export interface Episode {
  verdict: Verdict;
  /** The same for intents that differ only in white space, such as their line endings. */
  intentKey: string;
  title: string;
  receipts: Receipt[];
}

interface Occurrence {
  acceptance_digest: string;
  title: string;
  /** The digests of this intent's verdicts that show it. */
  verdicts: string[];
  /** A few of the findings' summaries, or how the check ended. */
  details: string[];
}

export interface Recurrence {
  kind: 'finding_class' | 'failing_check';
  /** The class, or the check's command. */
  name: string;
  intents: Occurrence[];
}

function signsIn(episode: Episode) {
  const classes = episode.verdict.findings.flatMap(({ class: written, summary }) => {
    const name = written?.trim();
    // Validators spell one class as "off-by-one" and as "Off by one".
    const key = name?.toLowerCase().replace(/[\s_-]+/g, ' ');
    return name ? { kind: 'finding_class' as const, name, key, detail: summary, episode } : [];
  });
  const checks = episode.receipts
    .filter((receipt) => !hasPassed(receipt))
    .map((receipt) => {
      const name = receipt.command.map((word) => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word))).join(' ');
      return { kind: 'failing_check' as const, name, key: name, detail: `It ${describeEnding(receipt)}.`, episode };
    });
  return [...classes, ...checks];
}

/** The finding classes and failing checks that at least `fewest` intents share, the most widespread first. */
export function findRecurring(episodes: readonly Episode[], fewest = FEWEST_INTENTS): Recurrence[] {
  const signs = episodes.flatMap(signsIn);
  const bySign = groupBy(signs, ({ kind, key }) => `${kind} ${key}`);
  const all = [...bySign.values()].flatMap((same) => {
    const intents = [...groupBy(same, ({ episode }) => episode.intentKey).values()].flatMap((own) => {
      const [first] = own;
      if (!first) return [];
      return {
        acceptance_digest: first.episode.verdict.acceptance_digest,
        title: first.episode.title,
        verdicts: [...new Set(own.map(({ episode }) => episode.verdict.artifact_digest))],
        details: [...new Set(own.map(({ detail }) => shorten(detail, 500)))].slice(0, 3),
      };
    });
    return same[0] && intents.length >= fewest ? { kind: same[0].kind, name: same[0].name, intents } : [];
  });
  return all.sort((a, b) => b.intents.length - a.intents.length || (a.kind + a.name < b.kind + b.name ? -1 : 1));
}
