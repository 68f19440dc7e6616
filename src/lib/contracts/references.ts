import { storePath } from './store-layout.ts';
import type { Verdict } from './verdict-schema.ts';

/** A reference that binds a file by its digest: `LABEL:PATH#sha256=<hex>`. */
export interface Citation {
  reference: string;
  /** The last segment of the path. */
  name: string;
  digest: string;
}

export function parseCitation(reference: string): Citation | undefined {
  const [colon, mark] = [reference.indexOf(':'), reference.indexOf('#sha256=')];
  if (colon < 1 || mark < colon) return undefined;
  const digest = reference.slice(mark + '#sha256='.length).toLowerCase();
  const name = reference
    .slice(colon + 1, mark)
    .split(/[/\\]/)
    .at(-1);
  return name && /^[0-9a-f]{64}$/.test(digest) ? { reference, name, digest } : undefined;
}

/** Every distinct reference in a verdict: its own, its criteria's and its findings'. */
export function referencesOf(verdict: Verdict): string[] {
  return [...new Set([verdict, ...verdict.criteria, ...verdict.findings].flatMap((part) => part.evidence_refs))];
}

export function citationsOf(verdict: Verdict): Citation[] {
  return referencesOf(verdict).flatMap((reference) => parseCitation(reference) ?? []);
}

const LABELS = { intent: /^intent:/, manifest: /^(subject-)?manifest:/, subject: /^git:/ };

/** Where the verdict itself says that a part of its chain was. These are claims. */
export function statedLocations(verdict: Verdict, part: keyof typeof LABELS): string[] {
  const fits = (reference: string) => LABELS[part].test(reference);
  const own = verdict.evidence_refs.filter(fits);
  return (own.length ? own : referencesOf(verdict).filter(fits)).slice(0, 3);
}

/** How a verdict cites one that came before it: an earlier round, or a FAIL that was asked again. */
export const earlierVerdictReference = (digest: string) => `earlier-verdict:${storePath('verdict', digest)}`;

/** The digests of the earlier verdicts that this one cites. */
export function earlierVerdictsOf(verdict: Verdict): string[] {
  return verdict.evidence_refs.flatMap(
    (reference) => /^earlier-verdict:.*([0-9a-f]{64})\.json$/.exec(reference)?.[1] ?? [],
  );
}

/** The submodules that the verdict cites as `git-submodule:PATH@COMMIT`. One that was removed has no `commit`. */
export function citedSubmodules(verdict: Verdict): { path: string; commit?: string }[] {
  return verdict.evidence_refs.flatMap((reference) => {
    const [, path, commit = ''] = /^git-submodule:(.+)@([^@]*)$/s.exec(reference) ?? [];
    return path ? { path, commit: /^0+$/.test(commit) ? undefined : commit } : [];
  });
}

export const isCheckReceipt = (reference: string) => reference.startsWith('check-receipt:');

/** What the verdict and its criteria cite. Findings are left out, since they cite what went wrong. */
export const supportingReferences = (verdict: Verdict) =>
  new Set([verdict, ...verdict.criteria].flatMap((part) => part.evidence_refs));

/** Whether a reference names a receipt of any kind. */
export const isReceiptReference = (reference: string) => /^[\w-]*receipt:/.test(reference);

/** A digest that was cut short must not turn a receipt into free text. */
export const isMalformedReceipt = (reference: string) =>
  isCheckReceipt(reference) && reference.includes('#sha256') && !parseCitation(reference);
