import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';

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
