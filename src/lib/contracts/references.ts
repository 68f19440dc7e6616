// What a verdict's references point to, and so which files belong with it. Each form is written and read only here.
import type { Manifest } from './manifest-schema.ts';
import { storePath } from './store-layout.ts';
import type { Verdict } from './verdict-schema.ts';

/** A reference that binds a file by its digest: `LABEL:PATH#sha256=<hex>`. */
export interface Citation {
  reference: string;
  path: string;
  /** The last segment of the path. */
  name: string;
  digest: string;
}

const DIGEST_MARK = '#sha256=';

export function parseCitation(reference: string): Citation | undefined {
  const colon = reference.indexOf(':');
  const mark = reference.indexOf(DIGEST_MARK);
  if (colon < 1 || mark < colon) return undefined;
  const digest = reference.slice(mark + DIGEST_MARK.length).toLowerCase();
  const path = reference.slice(colon + 1, mark);
  const name = path.split(/[/\\]/).at(-1);
  return name && /^[0-9a-f]{64}$/.test(digest) ? { reference, path, name, digest } : undefined;
}

/** Every distinct reference in a verdict: its own, its criteria's and its findings'. */
export function referencesOf(verdict: Verdict): string[] {
  return [...new Set([verdict, ...verdict.criteria, ...verdict.findings].flatMap((part) => part.evidence_refs))];
}

/** What the verdict and its criteria cite. Findings are left out, since they cite what went wrong. */
export const supportingReferences = (verdict: Pick<Verdict, 'evidence_refs' | 'criteria'>) =>
  new Set([verdict, ...verdict.criteria].flatMap((part) => part.evidence_refs));

export function citationsOf(verdict: Verdict): Citation[] {
  return referencesOf(verdict).flatMap((reference) => parseCitation(reference) ?? []);
}

/** What follows the label in each of the verdict's own references that has it. */
function labelled({ evidence_refs }: Verdict, label: string): string[] {
  return evidence_refs.filter((text) => text.startsWith(`${label}:`)).map((text) => text.slice(label.length + 1));
}

export const receiptReference = (digest: string) =>
  `check-receipt:${storePath('receipt', digest)}${DIGEST_MARK}${digest}`;

export const isCheckReceipt = (reference: string) => reference.startsWith('check-receipt:');

/** Whether a reference names a receipt of any kind. */
export const isReceiptReference = (reference: string) => /^[\w-]*receipt:/.test(reference);

/** A digest that was cut short must not turn a receipt or the facts into free text. */
export const isMalformedReceipt = (reference: string) =>
  (isCheckReceipt(reference) || isFactsReference(reference)) &&
  reference.includes('#sha256') &&
  !parseCitation(reference);

export const factsReference = (digest: string) => `facts:${storePath('receipt', digest)}${DIGEST_MARK}${digest}`;

export const isFactsReference = (reference: string) => reference.startsWith('facts:');

/** Whether it names one of the runtime's own records, which tells a reader nothing that a summary does not. */
export const isRuntimeReference = (reference: string) =>
  /^(?:runtime(?:-scope)?$|(?:check-receipt|facts):receipts\/)/.test(reference);

/** How a check that has no receipt is cited. */
export const checkReference = (id: string) => `check:${id}`;

/** How a check's log is cited, in place of its local path. */
export const checkLogReference = (id: string) => `check-log:${id}`;

export const intentReference = (digest: string) => `intent:${storePath('intent', digest)}`;

/** What a waiver cites, in place of any evidence. */
export const WAIVER_REFERENCE = 'waiver:signed';

export const baseReference = (commit: string) => `git-base:${commit}`;
export const citedBases = (verdict: Verdict) => labelled(verdict, 'git-base');

export const baseTreeReference = (tree: string) => `git-base-tree:${tree}`;
export const citedBaseTree = (verdict: Verdict): string | undefined => labelled(verdict, 'git-base-tree')[0];

export const intentFileReference = (path: string) => `git-intent:${path}`;
export const citedIntentFile = (verdict: Verdict): string | undefined => labelled(verdict, 'git-intent')[0];

export const earlierVerdictReference = (digest: string) => `earlier-verdict:${storePath('verdict', digest)}`;

/** The digests of the earlier verdicts that this one cites. */
export function earlierVerdictsOf(verdict: Verdict): string[] {
  return labelled(verdict, 'earlier-verdict').flatMap((path) => /([0-9a-f]{64})\.json$/.exec(path)?.[1] ?? []);
}

/** A submodule that is gone is cited at Git's id for nothing, which is all zeros. */
export function submoduleReference(path: string, commit: string | undefined, idLength: number): string {
  return `git-submodule:${path}@${commit ?? '0'.repeat(idLength)}`;
}

/** A submodule that was removed has no `commit`. */
export function citedSubmodules(verdict: Verdict): { path: string; commit?: string }[] {
  return labelled(verdict, 'git-submodule').flatMap((text) => {
    const [, path, commit = ''] = /^(.+)@([^@]*)$/s.exec(text) ?? [];
    return path ? { path, commit: /^0+$/.test(commit) ? undefined : commit } : [];
  });
}

const LOCATION_LABELS = { intent: /^intent:/, manifest: /^(subject-)?manifest:/, subject: /^git:/ };

/** Where the verdict itself says that a part of its chain was. These are claims. */
export function statedLocations(verdict: Verdict, part: keyof typeof LOCATION_LABELS): string[] {
  const fits = (reference: string) => LOCATION_LABELS[part].test(reference);
  const own = verdict.evidence_refs.filter(fits);
  return (own.length ? own : referencesOf(verdict).filter(fits)).slice(0, 3);
}

/** A place in the project. The lines are the first range that the reference cites. */
export interface SourceLocation {
  path: string;
  firstLine?: number;
  lastLine?: number;
  /** The change deletes the file, so only the diff can show it. */
  isDeleted?: boolean;
}

/** What may follow a path in a reference. A full stop does so only at the end of a sentence. */
const PATH_END = /[\s:#,;()[\]"']|\.(?=\s|$)|$/g;
const LINES = /^(?::\s?L?|#L|,? \(?(?:lines? |L))(\d{1,9})(?:\s?[-–]\s?L?(\d{1,9}))?/i;
const MOST_PATH_ENDS = 16;

/**
 * The places that a reference such as `src/a.js:12-20` may mean, the longest path first. There are several because a
 * path may hold a space or a colon, so only the project's files can settle which is meant.
 */
export function sourceLocationsOf(reference: string): SourceLocation[] {
  const text = (parseCitation(reference)?.path ?? reference)
    .replaceAll('`', '')
    // A validator on Windows may write these, which no path of a subject can hold.
    .replaceAll('\\', '/')
    .trim()
    .replace(/^(\.\/)+/, '');
  const ends = Array.from(text.slice(0, 4096).matchAll(PATH_END), ({ index }) => index).filter((end) => end > 0);
  return ends
    .slice(0, MOST_PATH_ENDS)
    .reverse()
    .map((end) => {
      const path = text.slice(0, end);
      const [, first, last = first] = LINES.exec(text.slice(end)) ?? [];
      return first ? { path, firstLine: Number(first), lastLine: Math.max(Number(first), Number(last)) } : { path };
    });
}

export interface Part {
  kind: 'intent' | 'manifest' | 'receipt';
  digest: string;
  /** From a store's top. */
  path: string;
  /** How the verdict cites it. Any file that is cited by its digest is kept among the receipts. */
  reference?: string;
}

const part = (kind: Part['kind'], digest: string): Part => ({ kind, digest, path: storePath(kind, digest) });

/** The intent, the base, the manifest and the cited files. The base is known only from the verdict's `manifest`. */
export function partsOf(verdict: Verdict, manifest?: Manifest): Part[] {
  const base = manifest?.base_manifest_digest;
  return [
    part('intent', verdict.acceptance_digest),
    ...(base ? [part('manifest', base)] : []),
    part('manifest', verdict.subject_manifest_digest),
    ...citationsOf(verdict).map(({ digest, reference }) => ({ ...part('receipt', digest), reference })),
  ];
}
