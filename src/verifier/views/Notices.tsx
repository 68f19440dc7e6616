import { visibleLine } from '../../lib/wording.ts';
import { Value } from '../../views/text.tsx';
import { forgetFragment, LINK_FRAGMENT } from '../intake/fragment.ts';
import { currentInputs, type Dispatch, type State } from '../state/inputs.ts';

export function Notices({ state, dispatch }: { state: State; dispatch: Dispatch }) {
  const { expect, items } = currentInputs(state);
  const { notice, shown, own } = state;
  const linkError = shown ? undefined : state.linkError;
  function unpin() {
    forgetFragment(LINK_FRAGMENT);
    dispatch({ type: 'pin' });
  }
  return (
    <>
      {[linkError, notice?.isError && notice.text].map(
        (text) =>
          text && (
            <p key={text} class="notice bad" role="alert">
              {text}
            </p>
          ),
      )}
      {notice && !notice.isError && <p class="notice open">{visibleLine(notice.text)}</p>}
      {expect !== undefined && (
        <div class="notice line slim">
          <p>
            <strong>
              {expect ? 'Expecting verdict' : 'The link does not say which verdict it means, so any will fail.'}
            </strong>{' '}
            <Value value={expect.slice(0, 100)} />
            {expect && items.length === 0 && '. Drop that verdict here. Any other, an edited one included, will fail.'}
          </p>
          <button class="button small" onClick={unpin}>
            Accept any verdict
          </button>
        </div>
      )}
      {shown && (
        <p class="notice slim">
          <strong>{shown.example.kind === 'vector' ? 'Conformance vector' : 'Example'}:</strong> {shown.example.title}.{' '}
          {own.items.length > 0 ? 'Your own files come back when you close it.' : 'Download its files under Files.'}
        </p>
      )}
    </>
  );
}
