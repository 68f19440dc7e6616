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

/** The line's anchor or, where the line is not shown, its file's. */
function anchorOf({ files }: Review, { path, firstLine }: SourceLocation): string | undefined {
  const position = files.findIndex((file) => file.path === path);
  const file = files[position];
  if (!file) return undefined;
  return firstLine && openRowsOf(file).some(({ after }) => after === firstLine)
    ? lineAnchor(position, firstLine)
    : fileAnchor(position);
}

/** The verifier's address holds the evidence after its `#`, so the browser must not follow the link itself. */
function goTo(anchor: string, event: Event) {
  event.preventDefault();
  const file = document.getElementById(anchor.replace(/-L\d+$/, ''));
  if (file instanceof HTMLDetailsElement) file.open = true;
  const target = document.getElementById(anchor) ?? file;
  if (!target) return;
  document.querySelector('[data-target]')?.removeAttribute('data-target');
  target.setAttribute('data-target', '');
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target === file ? 'start' : 'center' });
}

interface DiffLinkProps {
  review?: Review;
  location?: SourceLocation;
  children: ComponentChildren;
}

/** Only its content, where the page does not show the place. */
export function DiffLink({ review, location, children }: DiffLinkProps) {
  const { idPrefix = '' } = useSurface();
  const place = review && location && anchorOf(review, location);
  if (!place) return children;
  const anchor = idPrefix + place;
  return (
    <a href={`#${anchor}`} onClick={(event) => goTo(anchor, event)}>
      {children}
    </a>
  );
}
