// A FAIL travels with the PASS that follows it, so a token that it quotes would outlive its removal from the code.
import type { Decision } from './decide.ts';

const LONG_WORD = /[\w+/=-]{16,}/g;
const KEPT_CHARACTERS = 4;

const mayBeToken = (word: string) => /[a-z]/i.test(word) && /\d/.test(word);

/** In the prose of a decision that does not pass, cuts short each word that looks like a token and that the change adds. */
export async function withoutQuotedTokens(
  decision: Decision,
  changedPaths: readonly string[],
  addedText?: () => Promise<string>,
): Promise<Decision> {
  if (decision.verdict === 'PASS' || !addedText) return decision;
  const { criteria, findings, not_checked } = decision;
  const names = [
    ...changedPaths,
    ...[...criteria, ...findings].flatMap(({ id, evidence_refs }) => [id, ...evidence_refs]),
  ].join('\n');
  const prose = [...criteria.map(({ reason }) => reason), ...findings.map(({ summary }) => summary), ...not_checked];
  const words = (prose.join('\n').match(LONG_WORD) ?? []).filter((word) => mayBeToken(word) && !names.includes(word));
  if (words.length === 0) return decision;

  const added = await addedText();
  // A validator may write `KEY=value` where the code has spaces or quotes between the two.
  const isAdded = (word: string) =>
    [word, ...word.split('=')].some((part) => part.length >= 16 && added.includes(part));
  const tokens = new Set(words.filter(isAdded));
  const cut = (text: string) =>
    text.replace(LONG_WORD, (word) => (tokens.has(word) ? `${word.slice(0, KEPT_CHARACTERS)}…` : word));
  return {
    ...decision,
    criteria: criteria.map((each) => (each.reason ? { ...each, reason: cut(each.reason) } : each)),
    findings: findings.map((each) => ({ ...each, summary: cut(each.summary) })),
    not_checked: not_checked.map(cut),
  };
}
