import { useEffect, useRef } from 'preact/hooks';
import { loadScenario } from '../intake/fragment.ts';
import { fileItem, pickedFolderItem, textItem } from '../intake/items.ts';
import { PASTE_BOX_ID } from '../intake/listeners.ts';
import { currentInputs, type Dispatch, type State } from '../state/inputs.ts';

export interface ExampleCard {
  id: string;
  title: string;
  summary: string;
}

function Picker({ label, isFolder, onPick }: { label: string; isFolder?: boolean; onPick: (files: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  function take() {
    if (!input.current) return;
    onPick(Array.from(input.current.files ?? []));
    // Without this, picking the same file again fires no event.
    input.current.value = '';
  }
  // Files may have been picked before the page's script arrived.
  useEffect(() => {
    if (input.current?.files?.length) take();
  }, []);
  return (
    <label class={isFolder ? 'button' : 'button primary'}>
      {label}
      <input
        ref={input}
        class="sr-only"
        type="file"
        multiple
        {...(isFolder && { webkitdirectory: true })}
        onChange={take}
      />
    </label>
  );
}

function PasteBox({ typedId, dispatch }: { typedId?: number; dispatch: Dispatch }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const lastTypedId = useRef(typedId);
  useEffect(() => {
    if (box.current && lastTypedId.current !== undefined && typedId === undefined) box.current.value = '';
    lastTypedId.current = typedId;
  }, [typedId]);
  return (
    <textarea
      ref={box}
      id={PASTE_BOX_ID}
      rows={1}
      spellcheck={false}
      aria-label="Paste a verdict’s JSON or an intent’s text"
      placeholder="Or paste a verdict or an intent"
      onInput={({ currentTarget: { value } }) => dispatch({ type: 'type', ...(value && textItem(value, 'typed')) })}
    />
  );
}

export function Intake({ state, examples, dispatch }: { state: State; examples: ExampleCard[]; dispatch: Dispatch }) {
  const isEmpty = currentInputs(state).items.length === 0;
  return (
    <div class={isEmpty ? 'intake' : 'intake compact'}>
      <div class="drop-zone">
        <p class="headline">{isEmpty ? 'Drop a verdict anywhere on this page' : 'Drop more anywhere'}</p>
        {isEmpty && (
          <p>
            Add its intent, its manifest and the judged folder or archive to check the whole chain. Everything is read
            in this tab, and nothing is uploaded.
          </p>
        )}
        <div class="controls">
          <Picker
            label="Choose files"
            onPick={(files) => files.length > 0 && dispatch({ type: 'add', items: files.map(fileItem) })}
          />
          <Picker
            label="Choose a folder"
            isFolder
            onPick={(files) => dispatch({ type: 'add', items: files.length > 0 ? [pickedFolderItem(files)] : [] })}
          />
          <PasteBox typedId={state.typedId} dispatch={dispatch} />
          {!isEmpty && (
            <button type="button" class="button" onClick={() => dispatch({ type: 'clear' })}>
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
              type="button"
              class="button"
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
