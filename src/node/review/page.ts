// Writes a review, or an audit, as one HTML file.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Audit, AuditedChange } from '../../lib/audit/audit.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { reviewOf, type Review } from '../../lib/review/review.ts';
import type { ReviewSource } from '../../lib/review/source.ts';
import { auditPage } from '../../views/audit-page.tsx';
import { reviewPage } from '../../views/review-page.tsx';
import { isStaticPage } from '../../views/static-page.tsx';
import type { Surface } from '../../views/surface.ts';
import { replaceFile, requireReplaceable } from '../disk/replace.ts';
import { withRepository, type Repository } from '../git/repository.ts';
import type { Store } from '../store/store.ts';
import { decisionsFor } from './decisions.ts';
import { sourceIn } from './git-source.ts';

/** A project's own web pages are HTML too, so only a page that this program wrote is replaced. */
const requireOwnPage = (file: string) =>
  requireReplaceable(file, 'a page that ao-evidence wrote', () => isStaticPage(readFileSync(file, 'utf8')));

export async function writePage(file: string, verification: Verification, source: ReviewSource, surface: Surface) {
  await requireOwnPage(file);
  replaceFile(file, reviewPage(verification, reviewOf(source), surface));
}

/** Nobody asked for the kept page, and nobody reads such a change file by file, so it gets only the first few diffs. */
const SWEEPING = { files: 1000, diffs: 10, listed: 100 };

interface Keeping {
  store: Store;
  repository?: Repository;
  /** The verdict's digest, which names the page. */
  digest: string;
  site?: string;
}

/** Resolves to the page's file. It is no evidence, so unlike the store's other files it is replaced. */
export async function keepPage(verification: Verification, { store, repository, digest, site }: Keeping) {
  const path = `pages/${digest.slice(0, 12)}.html`;
  store.checkWritable(path);
  const file = store.locate(path);
  // It holds source, so its folder is as private as the rest of the store.
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const decisions = await decisionsFor([verification], repository?.top);
  const isSweeping = verification.manifests.some(({ manifest }) => (manifest?.entries.length ?? 0) > SWEEPING.files);
  const source = await sourceIn(repository, verification, isSweeping ? { mostFiles: SWEEPING.diffs } : {});
  replaceFile(
    file,
    reviewPage(verification, reviewOf(source, isSweeping ? SWEEPING.listed : undefined), { site, decisions }),
  );
  return file;
}

/** The diffs of a long history would make a page that no browser opens. */
const MOST_DIFFS = 30;

export async function writeAuditPage(file: string, audit: Audit, surface: Surface): Promise<void> {
  await requireOwnPage(file);
  const reviews = new Map<AuditedChange, Review>();
  await withRepository('.', async (repository) => {
    for (const change of audit.changes.filter(({ verdict }) => verdict).slice(-MOST_DIFFS)) {
      const { verification, commits } = change;
      if (verification)
        reviews.set(change, reviewOf(await sourceIn(repository, verification, { head: commits.at(-1) })));
    }
  });
  replaceFile(file, auditPage(audit, reviews, surface));
}
