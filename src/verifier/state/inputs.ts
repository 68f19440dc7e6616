import { leadingDigest, originalName } from '../../lib/inputs/names.ts';
import type { LocalItem } from '../engine.ts';
import type { SignersFile } from '../protocol.ts';

/** Everything that a result depends on. */
export interface PageInputs {
  items: LocalItem[];
  subjectId?: number;
  intentId?: number;
  expect?: string;
  changedText: string;
  signers?: SignersFile;
}

export interface Notice {
  text: string;
  isError: boolean;
}

export interface State {
  /** The visitor's own. An example is laid over it and leaves it whole. */
  own: PageInputs;
  shown?: { example: { kind: 'example' | 'vector'; id: string; title: string }; inputs: PageInputs };
  /** The item that holds what is typed in the paste box. */
  typedId?: number;
  notice?: Notice;
  /** Why the link that was opened names no verdict. It stays until another verdict, or any, is accepted. */
  linkError?: string;
}

export type Action =
  | { type: 'add'; items: LocalItem[] }
  | { type: 'type'; item?: LocalItem }
  | { type: 'link'; expect?: string; items: LocalItem[]; error?: string }
  | ({ type: 'show' } & NonNullable<State['shown']>)
  | { type: 'remove'; id: number }
  /** Each item is put in the place of the one with that id, and so is read afresh. */
  | { type: 'renew'; items: Map<number, LocalItem> }
  | { type: 'set'; changes: Partial<PageInputs> }
  | { type: 'pin'; expect?: string }
  | { type: 'clear' }
  | { type: 'notice'; notice?: Notice };

export type Dispatch = (action: Action) => void;

export const initialState = (signers?: SignersFile): State => ({ own: { items: [], changedText: '', signers } });

export const currentInputs = (state: State) => state.shown?.inputs ?? state.own;

/** What came with a link or an example, and not from the visitor's disk or clipboard. */
export const isFromAddress = ({ source }: LocalItem) => source.type === 'written';

function without(inputs: PageInputs, isGone: (item: LocalItem) => boolean): PageInputs {
  const items = inputs.items.filter((item) => !isGone(item));
  const kept = (id?: number) => (items.some((item) => item.id === id) ? id : undefined);
  return { ...inputs, items, subjectId: kept(inputs.subjectId), intentId: kept(inputs.intentId) };
}

const withItems = (inputs: PageInputs, items: LocalItem[]): PageInputs => ({
  ...inputs,
  items: [...inputs.items, ...items],
});

/** A choice that was made before `x (1).zip` arrived does not say that `x.zip` is still the one that is meant. */
function withChoicesReopened(inputs: PageInputs, added: LocalItem[]): PageInputs {
  const names = new Set(added.map(({ name }) => originalName(name)));
  const kept = (id?: number) =>
    inputs.items.some((item) => item.id === id && names.has(originalName(item.name))) ? undefined : id;
  return { ...inputs, subjectId: kept(inputs.subjectId), intentId: kept(inputs.intentId) };
}

/** What the visitor chose as the subject or the intent passes to its successor. */
function withChoicesMoved(inputs: PageInputs, successors: Map<number, LocalItem>): PageInputs {
  const moved = (id?: number) => successors.get(id ?? -1)?.id ?? id;
  return { ...inputs, subjectId: moved(inputs.subjectId), intentId: moved(inputs.intentId) };
}

/** A name that is dropped again is a newer copy, so it takes the first one's place. */
function add({ own, typedId, linkError }: State, items: LocalItem[]): State {
  const byName = new Map(items.map((item) => [item.name, item]));
  const successors = new Map(
    own.items.flatMap((old) => {
      const successor = isFromAddress(old) ? undefined : byName.get(old.name);
      return successor ? [[old.id, successor] as const] : [];
    }),
  );
  const kept = withChoicesMoved({ ...own, items: own.items.filter(({ id }) => !successors.has(id)) }, successors);
  const [first, ...others] = new Set(Array.from(successors.values(), ({ name }) => name));
  const text = `The new “${first ?? ''}” replaced the one added before${others.length ? `, as did ${others.length} more` : ''}.`;
  return {
    typedId,
    linkError,
    own: withItems(withChoicesReopened(kept, items), items),
    notice: first === undefined ? undefined : { text, isError: false },
  };
}

function changeCurrent(state: State, change: (inputs: PageInputs) => PageInputs): State {
  const { shown } = state;
  return shown ? { ...state, shown: { ...shown, inputs: change(shown.inputs) } } : { ...state, own: change(state.own) };
}

/** Anything of the visitor's own closes an example, so that the two are never checked together. */
export function reduce(state: State, action: Action): State {
  const { own, typedId, linkError } = state;
  switch (action.type) {
    case 'add':
      if (action.items.length === 0) return { ...state, notice: { text: 'That held no files.', isError: true } };
      return add(state, action.items);
    case 'type': {
      const { item } = action;
      const rest = without(own, ({ id }) => id === typedId);
      if (!item && typedId === undefined) return state;
      return { typedId: item?.id, linkError, own: item ? withItems(rest, [item]) : rest };
    }
    case 'link': {
      const { items, expect, error } = action;
      const opened = { typedId, own: { ...withItems(without(own, isFromAddress), items), expect } };
      // Where only its files are damaged, the link is settled by whatever is added next.
      if (error && expect && leadingDigest(expect) === expect)
        return { ...opened, notice: { text: error, isError: true } };
      return { ...opened, linkError: error };
    }
    case 'show':
      return { typedId, linkError, own, shown: { example: action.example, inputs: action.inputs } };
    case 'remove':
      return changeCurrent(
        { ...state, notice: undefined, typedId: action.id === typedId ? undefined : typedId },
        (inputs) => without(inputs, ({ id }) => id === action.id),
      );
    case 'renew':
      return changeCurrent({ ...state, typedId: action.items.get(typedId ?? -1)?.id ?? typedId }, (inputs) =>
        withChoicesMoved(
          { ...inputs, items: inputs.items.map((item) => action.items.get(item.id) ?? item) },
          action.items,
        ),
      );
    case 'set':
      return changeCurrent(state, (inputs) => ({ ...inputs, ...action.changes }));
    case 'pin': {
      const settled = state.shown ? state : { ...state, linkError: undefined, notice: undefined };
      return changeCurrent(settled, (inputs) => ({ ...inputs, expect: action.expect }));
    }
    case 'clear':
      return state.shown ? { typedId, linkError, own } : initialState(own.signers);
    case 'notice':
      return { ...state, notice: action.notice };
  }
}
