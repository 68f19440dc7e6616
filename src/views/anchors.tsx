// Links from a reference or a warning to its place in the diff.
import type { ComponentChildren } from 'preact';
import type { SourceLocation } from '../lib/contracts/references.ts';
import { rowsShownIn } from '../lib/review/blocks.ts';
import type { FileDiff, Review } from '../lib/review/review.ts';
import { useSurface } from './surface.ts';

/** A file is known by its position, since a path may hold any character. */
export const fileAnchor = (position: number) => `file-${position + 1}`;
export const lineAnchor = (position: number, line: number) => `${fileAnchor(position)}-L${line}`;

/** The rows that show before anything is unfolded. */
export const openRowsOf = ({ isOpen, body }: FileDiff) =>
  isOpen && body.kind === 'diff' ? rowsShownIn(body.blocks) : [];

/** The line's anchor or, where the line is not shown, its file's. `lack` says why it leads no further. */
export function placeOf(
  { files, rest }: Review,
  { path, firstLine }: SourceLocation,
): { anchor?: string; lack?: string } {
  const position = files.findIndex((file) => file.path === path);
  const file = files[position];
  if (files.length === 0) return {};
  if (!file) {
    return {
      lack: rest.some((each) => each.path === path) ? 'listed without a diff' : 'not changed, so not in the diff',
    };
  }
  const anchor = fileAnchor(position);
  if (file.change === 'deleted') return { anchor, lack: 'deleted' };
  if (!firstLine) return { anchor };
  if (file.body.kind !== 'diff') return { anchor, lack: 'its diff is not shown' };
  return rowsShownIn(file.body.blocks).some(({ after }) => after === firstLine)
    ? { anchor: lineAnchor(position, firstLine) }
    : { anchor, lack: 'no such line in the diff' };
}

/** The verifier's address holds the evidence after its `#`, so the jump gets a history entry with the same address. */
async function goTo(anchor: string, link: HTMLElement) {
  history.pushState(null, '');
  addEventListener('popstate', () => link.focus({ preventScroll: true }), { once: true });
  // A long diff is drawn over several frames, and a folded file only once it is open.
  while (link.isConnected) {
    const file = document.getElementById(anchor.replace(/-L\d+$/, ''));
    if (file instanceof HTMLDetailsElement) file.open = true;
    const target = document.getElementById(anchor);
    if (target) {
      document.querySelector('[data-target]')?.removeAttribute('data-target');
      target.setAttribute('data-target', '');
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
      target.scrollIntoView({ block: target === file ? 'start' : 'center' });
      return;
    }
    await new Promise(requestAnimationFrame);
  }
}

interface DiffLinkProps {
  review?: Review;
  location?: SourceLocation;
  children: ComponentChildren;
}

/** Only its content, where the page does not show the place. */
export function DiffLink({ review, location, children }: DiffLinkProps) {
  const { idPrefix = '', isLive } = useSurface();
  const anchor = review && location && placeOf(review, location).anchor;
  if (!anchor) return children;
  return (
    <a
      // Copied, or opened in a new tab, the link must still hold the evidence.
      href={(isLive && window.location.hash) || `#${idPrefix}${anchor}`}
      onClick={(event) => {
        event.preventDefault();
        void goTo(anchor, event.currentTarget);
      }}
    >
      {children}
    </a>
  );
}
