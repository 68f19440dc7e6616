import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useSurface } from './surface.ts';

interface FoldProps {
  title: string;
  /** Opens it when this turns true. The visitor may close it again. */
  isNeeded?: boolean;
  children: ComponentChildren;
}

/** Detail that most reviewers will not need. */
export function Fold({ title, isNeeded = false, children }: FoldProps) {
  const [isOpen, setOpen] = useState(isNeeded);
  useEffect(() => {
    if (isNeeded) setOpen(true);
  }, [isNeeded]);
  return (
    <details class="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <h2>{title}</h2>
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

interface LazyFoldProps {
  class: string;
  id?: string;
  isOpen?: boolean;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** For long content. Where scripts run, it is drawn only once it is opened. */
export function LazyFold({ isOpen: startsOpen = false, summary, children, ...rest }: LazyFoldProps) {
  const [isOpen, setOpen] = useState(startsOpen);
  const { isLive } = useSurface();
  return (
    <details {...rest} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {(isOpen || !isLive) && children}
    </details>
  );
}
