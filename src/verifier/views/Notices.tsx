import { forgetFragment } from '../intake/fragment.ts';
import { currentInputs, type Dispatch, type State } from '../state/inputs.ts';
import { Value } from './copy.tsx';

export function Notices({ state, dispatch }: { state: State; dispatch: Dispatch }) {
  const { expect, items } = currentInputs(state);
  const { notice, shown, own } = state;
  function unpin() {
    forgetFragment(/^#(verdict|files)=/);
    dispatch({ type: 'set', changes: { expect: undefined } });
    dispatch({ type: 'notice' });
  }
  return (
    <>
      {notice && (
        <p class="notice bad" role="alert">
          {notice}
        </p>
      )}
      {expect !== undefined && (
        <div class="notice line">
          <p>
            <strong>Expecting verdict</strong> <Value value={expect.slice(0, 100)} />.{' '}
            {items.length === 0
              ? 'Drop that verdict here. Any other, an edited one included, will fail.'
              : 'No other will do.'}
          </p>
          <button type="button" class="button small" onClick={unpin}>
            Accept any verdict
          </button>
        </div>
      )}
      {shown && (
        <p class="notice">
          <strong>{shown.example.kind === 'vector' ? 'Conformance vector' : 'Example'}:</strong> {shown.example.title}.{' '}
          {own.items.length > 0
            ? 'Your own files come back when you close it.'
            : 'Its files are under Files, to download.'}
        </p>
      )}
    </>
  );
}
