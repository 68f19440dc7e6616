import { sitePath } from '../address.ts';
import type { Signers as SignersFile } from '../protocol.ts';
import type { Dispatch } from '../state/inputs.ts';
import { Fold } from './Fold.tsx';
import { Picker } from './Picker.tsx';
import { Name } from './text.tsx';

/** The only way in for a list of signers. One that came with the evidence would vouch for itself. */
export function Signers({ signers, dispatch }: { signers?: SignersFile; dispatch: Dispatch }) {
  const set = (chosen?: SignersFile) => dispatch({ type: 'set', changes: { signers: chosen } });
  async function choose([file]: File[]) {
    if (!file) return;
    try {
      set({ name: file.name, text: await file.text() });
    } catch {
      dispatch({ type: 'notice', notice: { text: 'That signers file could not be read.', isError: true } });
    }
  }
  return (
    <Fold title={signers ? 'Allowed signers: a list is in use' : 'Allowed signers'}>
      <p class="quiet">
        {signers ? (
          <>
            Each verdict must be signed by a key in <Name>{signers.name}</Name>.
          </>
        ) : (
          'With an OpenSSH allowed-signers file, each verdict must be signed by a key that it lists.'
        )}{' '}
        A list that comes with the evidence is never used.{' '}
        <a href={sitePath('/contracts/signatures/')} target="_blank">
          About signatures
        </a>
      </p>
      <div class="controls">
        <Picker label="Choose a signers file" kind="one" onPick={(files) => void choose(files)} />
        {signers && (
          <button type="button" class="button" onClick={() => set()}>
            Use no list
          </button>
        )}
      </div>
    </Fold>
  );
}
