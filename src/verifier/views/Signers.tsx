import { Fold } from '../../views/Fold.tsx';
import { Hint, Name, Prose } from '../../views/text.tsx';
import { sitePath } from '../address.ts';
import type { SignersFile } from '../protocol.ts';
import type { Dispatch } from '../state/inputs.ts';
import type { SignersControl } from '../state/signers.ts';
import { Picker } from './Picker.tsx';

/** This is the only way in for a list of signers. One that came with the evidence would vouch for itself. */
export function SignersPicker({ label, control }: { label: string; control: SignersControl }) {
  return <Picker label={label} kind="one" onPick={([file]) => file && void control.choose(file)} />;
}

export function RefusedSigners({ control }: { control: SignersControl }) {
  const refused = control.choice?.refused;
  if (!refused) return null;
  return (
    <div class="notice bad stack">
      <p role="alert">
        <strong>
          <Name>{refused.name}</Name> cannot be used as the allowed signers, so nothing is checked.
        </strong>{' '}
        <Prose>{refused.message}</Prose> {refused.hint && <Hint>{refused.hint}</Hint>}
      </p>
      <div class="controls">
        <SignersPicker label="Choose another file" control={control} />
        <button class="button" onClick={control.discardRefused}>
          Go on without it
        </button>
      </div>
    </div>
  );
}

interface SignersProps {
  signers?: SignersFile;
  control: SignersControl;
  dispatch: Dispatch;
}

export function Signers({ signers, control, dispatch }: SignersProps) {
  function dropList() {
    control.forget();
    dispatch({ type: 'set', changes: { signers: undefined } });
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
      {control.choice?.list && control.choice.isLostOnReload && (
        <p class="notice open slim">
          This browser does not let the page keep the list. Choose it again after a reload.
        </p>
      )}
      <div class="controls">
        <SignersPicker label="Choose a signers file" control={control} />
        {signers && (
          <button class="button" onClick={dropList}>
            Use no list
          </button>
        )}
      </div>
    </Fold>
  );
}
