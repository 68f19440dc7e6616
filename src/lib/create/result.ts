// What a judgment comes to at worst, and what keeps it from being a PASS.
import { describeEnding, hasPassed } from '../contracts/receipt-ending.ts';
import type { Receipt } from '../contracts/receipt-schema.ts';
import { isCheckReceipt, supportingReferences } from '../contracts/references.ts';
import { worstResult } from '../contracts/standing.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { checkPass } from '../contracts/verdict.ts';
import { isFailed, isIn } from '../rules/check.ts';
import { commandLine, quote, someOf } from '../wording.ts';

/** What a validator says. */
export type Claim = Pick<Verdict, 'verdict' | 'criteria' | 'findings' | 'not_checked'> &
  Partial<Pick<Verdict, 'evidence_refs' | 'checked'>>;

/** What the runtime knows beside it. */
interface Support {
  /** The ids of the intent's criteria that the claim had to judge, and did not. */
  leftOut: readonly string[];
  /** The receipt that a reference leads to. `other` is a file of any other format. */
  receiptAt(reference: string): Receipt | 'other' | undefined;
}

/** The worst that a validator said, of the whole change or of any part. */
export function worstClaimed({ verdict, criteria, not_checked }: Pick<Claim, 'verdict' | 'criteria' | 'not_checked'>) {
  const unverified = not_checked.length > 0 ? 'NOT_PROVEN' : undefined;
  return worstResult([verdict, unverified, ...criteria.map(({ result }) => result)]) ?? verdict;
}

function receiptFaults({ criteria, findings, evidence_refs = [] }: Claim, support: Support): string[] {
  const supporting = supportingReferences({ criteria, evidence_refs });
  const references = new Set([...supporting, ...findings.flatMap((finding) => finding.evidence_refs)]);
  return [...references].flatMap((reference) => {
    const receipt = support.receiptAt(reference);
    if (!receipt) return isCheckReceipt(reference) ? `The receipt ${quote(reference)} was not found.` : [];
    if (receipt === 'other' || hasPassed(receipt) || !supporting.has(reference)) return [];
    return `The cited check ${quote(commandLine(receipt.command))} ${describeEnding(receipt)}.`;
  });
}

/** Why the claim would not hold as a PASS, each reason a sentence. */
export function faultsOfPass(claim: Claim, support: Support): string[] {
  // The rules on independence are not the claim's to meet, since the runtime supplies the identities.
  const broken = checkPass(claim).filter((check) => isFailed(check) && isIn(check, 'pass'));
  const { leftOut } = support;
  return [
    ...broken.map(({ message }) => message),
    ...receiptFaults(claim, support),
    ...(leftOut.length > 0 ? [`The PASS does not judge ${someOf(leftOut, 20)}, which the intent lists.`] : []),
  ];
}
