import { isDocumentName, leadingDigest, originalName } from '../../lib/inputs/names.ts';
import type { LocalItem } from '../engine.ts';
import type { Choices, SignersFile } from '../protocol.ts';

/** Everything that a result depends on. */
export interface PageInputs extends Choices {
  items: LocalItem[];
}

export interface State {
  /** The visitor's own. An example is laid over it and leaves it whole. */
  own: PageInputs;
  shown?: { example: { kind: 'example' | 'vector'; id: string; title: string }; inputs: PageInputs };
  notice?: { text: string; isError: boolean };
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
  | { type: 'notice'; notice: State['notice'] };

export type Dispatch = (action: Action) => void;

export const initialState = (signers?: SignersFile): State => ({ own: { items: [], changedText: '', signers } });

export const currentInputs = (state: State) => state.shown?.inputs ?? state.own;

/** What came with a link or an example, and not from the visitor's disk or clipboard. */
export const isFromAddress = ({ source }: LocalItem) => source.type === 'written';

export const isTyped = (item: LocalItem) => item.isTyped === true;

/** Changes which items the visitor chose as the subject and as the intent. */
const withChoices = (inputs: PageInputs, choose: (chosen: LocalItem) => LocalItem | undefined): PageInputs => {
  const next = (id?: number) => {
    const chosen = inputs.items.find((item) => item.id === id);
    return chosen && choose(chosen)?.id;
  };
  return { ...inputs, subjectId: next(inputs.subjectId), intentId: next(inputs.intentId) };
};

/** Replaces or removes each item. A choice of an item passes to its replacement. */
const mapItems = (inputs: PageInputs, replace: (item: LocalItem) => LocalItem | undefined): PageInputs => ({
  ...withChoices(inputs, replace),
  items: inputs.items.flatMap((item) => replace(item) ?? []),
});

const without = (inputs: PageInputs, isGone: (item: LocalItem) => boolean) =>
  mapItems(inputs, (item) => (isGone(item) ? undefined : item));

const withItems = (inputs: PageInputs, items: LocalItem[]): PageInputs => ({
  ...inputs,
  items: [...inputs.items, ...items],
});

/** A name that is dropped again is a newer copy, so it takes the first one's place. */
function add({ own, linkError }: State, items: LocalItem[]): State {
  const byName = new Map(items.map((item) => [item.name, item]));
  const successorOf = (old: LocalItem) => (isFromAddress(old) ? undefined : byName.get(old.name));
  // A choice that was made before `x (1).md` arrived does not say that `x.md` is still the one that is meant.
  const names = new Set(items.map(({ name }) => originalName(name)));
  const chosen = withChoices(own, (old) => successorOf(old) ?? (names.has(originalName(old.name)) ? undefined : old));
  // Nor does the choice of a subject say anything of a newer folder or archive, which may have any name.
  const hasRival = items.some(
    ({ id, name, source }) => id !== chosen.subjectId && (source.type === 'folder' || !isDocumentName(name)),
  );
  const [first, ...others] = new Set(own.items.filter(successorOf).map(({ name }) => name));
  const text = `The new “${first ?? ''}” replaced the one added before${others.length ? `, as did ${others.length} more` : ''}.`;
  return {
    linkError,
    own: {
      ...chosen,
      subjectId: hasRival ? undefined : chosen.subjectId,
      items: [...own.items.filter((old) => !successorOf(old)), ...items],
    },
    notice: first === undefined ? undefined : { text, isError: false },
  };
}

function changeCurrent(state: State, change: (inputs: PageInputs) => PageInputs): State {
  const { shown } = state;
  return shown ? { ...state, shown: { ...shown, inputs: change(shown.inputs) } } : { ...state, own: change(state.own) };
}

/** Anything of the visitor's own closes an example, so that the two are never checked together. */
export function reduce(state: State, action: Action): State {
  const { own, linkError } = state;
  switch (action.type) {
    case 'add':
      if (action.items.length === 0) return { ...state, notice: { text: 'That held no files.', isError: true } };
      return add(state, action.items);
    case 'type': {
      const { item } = action;
      const rest = without(own, isTyped);
      if (!item && !own.items.some(isTyped)) return state;
      return { linkError, own: item ? withItems(rest, [item]) : rest };
    }
    case 'link': {
      const { items, expect, error } = action;
      const opened = { own: { ...withItems(without(own, isFromAddress), items), expect } };
      // Where only its files are damaged, the link is settled by whatever is added next.
      if (error && expect && leadingDigest(expect) === expect)
        return { ...opened, notice: { text: error, isError: true } };
      return { ...opened, linkError: error };
    }
    case 'show':
      return { linkError, own, shown: { example: action.example, inputs: action.inputs } };
    case 'remove':
      return changeCurrent({ ...state, notice: undefined }, (inputs) => without(inputs, ({ id }) => id === action.id));
    case 'renew':
      return changeCurrent(state, (inputs) => mapItems(inputs, (item) => action.items.get(item.id) ?? item));
    case 'set':
      return changeCurrent(state, (inputs) => ({ ...inputs, ...action.changes }));
    case 'pin': {
      const settled = state.shown ? state : { ...state, linkError: undefined, notice: undefined };
      return changeCurrent(settled, (inputs) => ({ ...inputs, expect: action.expect }));
    }
    case 'clear':
      return state.shown ? { linkError, own } : initialState(own.signers);
    case 'notice':
      return { ...state, notice: action.notice };
  }
}
