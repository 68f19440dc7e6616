import { useRef, useState } from 'preact/hooks';
import type { InputRole } from '../../lib/report/verification.ts';
import { amount, byteSize, visibleLine } from '../../lib/wording.ts';
import { Fold } from '../../views/Fold.tsx';
import { Name } from '../../views/text.tsx';
import { engine, type LocalItem } from '../engine.ts';
import { isPickedFolder } from '../intake/items.ts';
import type { Action, PageInputs, Dispatch } from '../state/inputs.ts';
import type { Overview } from '../worker/overview.ts';
import { FolderPicker } from './Picker.tsx';
import { Digest, download } from './copy.tsx';

/** The roles that are not called by their own name. */
const ROLES: Partial<Record<InputRole, string>> = {
  base: 'base manifest',
  receipt: 'check receipt',
  signers: 'signers list, not used',
  cited: 'cited evidence',
  entry: 'listed in the manifest',
  unsupported: 'unsupported format',
  broken: 'unreadable JSON',
  'would-be-verdict': 'not a verdict',
  facts: 'measured facts',
  store: 'evidence store',
  workspace: 'evidence store and subject',
  tree: 'not the subject',
  copy: 'copy of another archive',
  unusable: 'could not be used',
};

/** Roles that a file has by its content, which the user's word does not change. */
const SETTLED: InputRole[] = [
  'verdict',
  'manifest',
  'base',
  'report',
  'receipt',
  'facts',
  'results',
  'signature',
  'ledger',
  'signers',
  'unusable',
  'copy',
];
const SHOWN_AT_ONCE = 30;

interface FileRowProps {
  item: LocalItem;
  known: ReturnType<Overview['roles']['get']>;
  isPending: boolean;
  inputs: PageInputs;
  dispatch: Dispatch;
}

function FileRow({ item: { id, name, source }, known, isPending, inputs, dispatch }: FileRowProps) {
  const [field, part] = known?.isTree ? (['subjectId', 'subject'] as const) : (['intentId', 'intent'] as const);
  const isChosen = inputs[field] === id;
  const action = (label: string, onClick: () => void, pressed?: boolean) => (
    <button class="button small" aria-label={`${label}: ${visibleLine(name)}`} aria-pressed={pressed} onClick={onClick}>
      {label}
    </button>
  );
  const save = async () => download(await (await engine().session).content(id), name);
  return (
    <li class="file">
      <div class="line">
        <span class="tag strong">{known && !isPending ? (ROLES[known.role] ?? known.role) : '…'}</span>
        <Name>{source.type === 'folder' ? `${name}/` : name}</Name>
        <span class="controls">
          {known &&
            (isChosen || !SETTLED.includes(known.role)) &&
            action(
              `Use as ${part}`,
              () => dispatch({ type: 'set', changes: { [field]: isChosen ? undefined : id } }),
              isChosen,
            )}
          {source.type === 'written' && !('entries' in source.input) && action('Download', () => void save())}
          {action('Remove', () => dispatch({ type: 'remove', id }))}
        </span>
      </div>
      {known?.sha256 && (
        <p class="quiet">
          {byteSize(known.size ?? 0)} · SHA-256 <Digest value={known.sha256} />
          {known.role === 'intent' && [' · stored as ', <Digest key="name" value={known.sha256} suffix=".intent" />]}
        </p>
      )}
    </li>
  );
}

interface FilesProps {
  inputs: PageInputs;
  overview?: Overview;
  dispatch: Dispatch;
  onReadAgain: () => void;
}

export function Files({ inputs, overview, dispatch, onReadAgain }: FilesProps) {
  const roles = overview?.roles;
  const needsChoice =
    Boolean(overview?.subjectChoices.length) || [...(roles?.values() ?? [])].some((role) => role.unused);
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  // A row keeps its buttons, and with them the focus, while the next run is under way.
  const lastRoles = useRef(roles);
  lastRoles.current = roles ?? lastRoles.current;
  const { items } = inputs;
  return (
    <Fold title={`Files (${amount(items.length)})`} isNeeded={needsChoice}>
      <ul class="rows tight" aria-label="Files">
        {items.slice(0, shown).map((item) => (
          <FileRow
            key={item.id}
            item={item}
            known={lastRoles.current?.get(item.id)}
            isPending={!roles}
            inputs={inputs}
            dispatch={dispatch}
          />
        ))}
      </ul>
      {items.length > shown && (
        <button class="button" onClick={() => setShown(shown + SHOWN_AT_ONCE)}>
          Show more of the other {amount(items.length - shown)}
        </button>
      )}
      {items.some((item) => item.folder && !isPickedFolder(item)) && (
        <p class="quiet">
          A dropped folder is read once.{' '}
          <button class="button small" onClick={onReadAgain}>
            Read it again
          </button>
        </p>
      )}
      {items.some(isPickedFolder) && (
        <div class="controls">
          <p class="quiet">A browser hands over a chosen folder only as it was then.</p>
          <FolderPicker label="Choose it again" dispatch={dispatch} />
        </div>
      )}
    </Fold>
  );
}

/** The answers to what the lead asks, right under it. */
export function NextSteps({ inputs, overview, dispatch }: Omit<FilesProps, 'onReadAgain'>) {
  const buttons = (ids: number[] = [], verb: string, action: (id: number) => Action) =>
    inputs.items
      .filter(({ id }) => ids.includes(id))
      .map(({ id, name }) => (
        <button key={id} class="button small" onClick={() => dispatch(action(id))}>
          {verb} <Name>{name}</Name>
        </button>
      ));
  const all = [
    ...buttons(overview?.subjectChoices, 'Compare with', (subjectId) => ({ type: 'set', changes: { subjectId } })),
    ...buttons(overview?.strayItems, 'Remove', (id) => ({ type: 'remove', id })),
  ];
  return all.length > 0 ? <div class="controls">{all.slice(0, SHOWN_AT_ONCE)}</div> : null;
}
