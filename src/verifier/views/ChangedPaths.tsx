import type { Overview } from '../worker/overview.ts';
import type { Dispatch } from '../state/inputs.ts';
import { CheckItem } from '../../views/Checks.tsx';
import { Fold } from '../../views/Fold.tsx';

export function ChangedPaths({ text, overview, dispatch }: { text: string; overview?: Overview; dispatch: Dispatch }) {
  return (
    <Fold title="Was the whole pull request judged?" isNeeded={text !== ''}>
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
    </Fold>
  );
}
