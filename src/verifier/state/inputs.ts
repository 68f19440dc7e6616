import type { LocalItem } from '../engine.ts';

/** Everything that a result depends on. */
export interface PageInputs {
  items: LocalItem[];
  subjectId?: number;
  intentId?: number;
  expect?: string;
  changedText: string;
}

export interface State {
  /** The visitor's own. An example is laid over it and leaves it whole. */
  own: PageInputs;
  shown?: { example: { kind: 'example' | 'vector'; id: string; title: string }; inputs: PageInputs };
  /** The item that holds what is typed in the paste box. */
  typedId?: number;
  notice?: string;
}

export type Action =
  | { type: 'add'; items: LocalItem[] }
  | { type: 'paste'; item: LocalItem; isIntent: boolean }
  | { type: 'type'; item?: LocalItem; isIntent?: boolean }
  | { type: 'link'; expect: string; items: LocalItem[]; notice?: string }
  | ({ type: 'show' } & NonNullable<State['shown']>)
  | { type: 'remove'; id: number }
  | { type: 'set'; changes: Partial<PageInputs> }
  | { type: 'clear' }
  | { type: 'notice'; notice?: string };

export type Dispatch = (action: Action) => void;

export const INITIAL: State = { own: { items: [], changedText: '' } };

export const currentInputs = (state: State) => state.shown?.inputs ?? state.own;

function without(inputs: PageInputs, isGone: (item: LocalItem) => boolean): PageInputs {
  const items = inputs.items.filter((item) => !isGone(item));
  const kept = (id?: number) => (items.some((item) => item.id === id) ? id : undefined);
  return { ...inputs, items, subjectId: kept(inputs.subjectId), intentId: kept(inputs.intentId) };
}

function withItems(inputs: PageInputs, items: LocalItem[], intent?: LocalItem): PageInputs {
  return { ...inputs, items: [...inputs.items, ...items], intentId: intent?.id ?? inputs.intentId };
}

function changeCurrent(state: State, change: (inputs: PageInputs) => PageInputs): State {
  const { shown } = state;
  return shown ? { ...state, shown: { ...shown, inputs: change(shown.inputs) } } : { ...state, own: change(state.own) };
}

/** Anything of the visitor's own closes an example, so that the two are never checked together. */
export function reduce(state: State, action: Action): State {
  const { own, typedId } = state;
  switch (action.type) {
    case 'add':
      if (action.items.length === 0) return { ...state, notice: 'That held no files.' };
      return { typedId, own: withItems(own, action.items) };
    case 'paste':
      return { typedId, own: withItems(own, [action.item], action.isIntent ? action.item : undefined) };
    case 'type': {
      const { item, isIntent } = action;
      const rest = without(own, ({ id }) => id === typedId);
      return { typedId: item?.id, own: item ? withItems(rest, [item], isIntent ? item : undefined) : rest };
    }
    case 'link': {
      const rest = without(own, ({ source }) => source.type === 'written');
      return { typedId, notice: action.notice, own: { ...withItems(rest, action.items), expect: action.expect } };
    }
    case 'show':
      return { typedId, own, shown: { example: action.example, inputs: action.inputs } };
    case 'remove':
      return changeCurrent({ ...state, typedId: action.id === typedId ? undefined : typedId }, (inputs) =>
        without(inputs, ({ id }) => id === action.id),
      );
    case 'set':
      return changeCurrent(state, (inputs) => ({ ...inputs, ...action.changes }));
    case 'clear':
      return state.shown ? { typedId, own } : { own: { ...INITIAL.own, expect: own.expect } };
    case 'notice':
      return { ...state, notice: action.notice };
  }
}
