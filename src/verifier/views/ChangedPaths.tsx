import { useState } from 'preact/hooks';
import type { Overview } from '../protocol.ts';
import type { Dispatch } from '../state/inputs.ts';
import { CheckItem, Checks } from './Checks.tsx';

export function ChangedPaths({ text, overview, dispatch }: { text: string; overview?: Overview; dispatch: Dispatch }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details open={isOpen || text !== ''} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Was the whole pull request judged?</summary>
      <div class="stack">
        <label for="changed-paths">
          Changed paths, one per line, as <code>git diff --name-only --no-renames main...</code> prints them
        </label>
        <textarea
          id="changed-paths"
          rows={4}
          spellcheck={false}
          value={text}
          onInput={(event) => dispatch({ type: 'set', changes: { changedText: event.currentTarget.value } })}
        />
        {overview?.coverage && <CheckItem check={overview.coverage} />}
        {overview && <Checks title="Never judged" listing={overview.unjudged} of="paths" />}
      </div>
    </details>
  );
}
