import { useEffect, useRef } from 'preact/hooks';
import { followLinkIn, forgetFragment, LINK_FRAGMENT, loadScenario } from '../intake/fragment.ts';
import { fileItem, textItem } from '../intake/items.ts';
import { PASTE_BOX_ID } from '../intake/listeners.ts';
import { currentInputs, isTyped, type Dispatch, type State } from '../state/inputs.ts';
import { FolderPicker, Picker } from './Picker.tsx';

export interface ExampleCard {
  id: string;
  title: string;
  summary: string;
}

function PasteBox({ hasItem, dispatch }: { hasItem: boolean; dispatch: Dispatch }) {
  const box = useRef<HTMLTextAreaElement>(null);
  // The box is emptied when its item is removed.
  useEffect(() => {
    const field = box.current;
    return hasItem && field ? () => void (field.value = '') : undefined;
  }, [hasItem]);
  async function take(field: HTMLTextAreaElement) {
    const text = field.value;
    if (await followLinkIn(text, dispatch)) field.value = '';
    else if (field.value !== text) return;
    dispatch({ type: 'type', item: field.value ? { ...textItem(text, 'typed'), isTyped: true } : undefined });
  }
  return (
    <textarea
      ref={box}
      id={PASTE_BOX_ID}
      rows={1}
      spellcheck={false}
      aria-label="Paste a review link, a verdict’s JSON or an intent’s text"
      placeholder="Or paste a link, verdict or intent"
      onInput={({ currentTarget }) => void take(currentTarget)}
    />
  );
}

export function Intake({ state, examples, dispatch }: { state: State; examples: ExampleCard[]; dispatch: Dispatch }) {
  const isEmpty = currentInputs(state).items.length === 0;
  function clear() {
    if (!state.shown) forgetFragment(LINK_FRAGMENT);
    dispatch({ type: 'clear' });
  }
  return (
    <div class={isEmpty ? 'intake stack' : 'intake stack compact'}>
      <div class="drop-zone">
        <p class="headline">{isEmpty ? 'Drop a bundle or a verdict anywhere on this page' : 'Drop more anywhere'}</p>
        {isEmpty && (
          <p>
            Add the project’s folder or archive to check that its files are the ones that were judged. Everything is
            read in this tab, and nothing is uploaded.
          </p>
        )}
        <div class="controls">
          <Picker
            label="Choose files"
            kind="files"
            onPick={(files) => files.length > 0 && dispatch({ type: 'add', items: files.map(fileItem) })}
          />
          <FolderPicker label="Choose a folder" dispatch={dispatch} />
          <PasteBox hasItem={state.own.items.some(isTyped)} dispatch={dispatch} />
          {!isEmpty && (
            <button class="button" onClick={clear}>
              {state.shown ? 'Close example' : 'Clear all'}
            </button>
          )}
        </div>
      </div>
      {(isEmpty || state.shown) && (
        <div class="examples" role="group" aria-labelledby="examples-title">
          <p id="examples-title" class="label">
            {isEmpty ? 'No files at hand? Try an example' : 'Examples'}
          </p>
          {examples.map(({ id, title, summary }) => (
            <button
              key={id}
              class={isEmpty ? 'button' : 'button small'}
              aria-pressed={state.shown?.example.id === id}
              onClick={() => void loadScenario('example', id).then(dispatch)}
            >
              <strong>{title}</strong> {isEmpty && <span>{summary}</span>}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
