import type { LocalItem } from '../engine.ts';

/** Everything that a result depends on. */
export interface Desk {
  items: LocalItem[];
  subjectId?: number;
  intentId?: number;
  expect?: string;
  changedText: string;
}

export interface State {
  /** The visitor's own. An example is laid over it and leaves it whole. */
  own: Desk;
  shown?: { example: { kind: 'example' | 'vector'; id: string; title: string }; desk: Desk };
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
  | { type: 'set'; changes: Partial<Desk> }
  | { type: 'clear' }
  | { type: 'notice'; notice?: string };

export type Dispatch = (action: Action) => void;

export const INITIAL: State = { own: { items: [], changedText: '' } };

export const currentDesk = (state: State) => state.shown?.desk ?? state.own;

function without(desk: Desk, isGone: (item: LocalItem) => boolean): Desk {
  const items = desk.items.filter((item) => !isGone(item));
  const kept = (id?: number) => (items.some((item) => item.id === id) ? id : undefined);
  return { ...desk, items, subjectId: kept(desk.subjectId), intentId: kept(desk.intentId) };
}

function withItems(desk: Desk, items: LocalItem[], intent?: LocalItem): Desk {
  return { ...desk, items: [...desk.items, ...items], intentId: intent?.id ?? desk.intentId };
}

function changeCurrent(state: State, change: (desk: Desk) => Desk): State {
  const { shown } = state;
  return shown ? { ...state, shown: { ...shown, desk: change(shown.desk) } } : { ...state, own: change(state.own) };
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
      return { typedId, own, shown: { example: action.example, desk: action.desk } };
    case 'remove':
      return changeCurrent({ ...state, typedId: action.id === typedId ? undefined : typedId }, (desk) =>
        without(desk, ({ id }) => id === action.id),
      );
    case 'set':
      return changeCurrent(state, (desk) => ({ ...desk, ...action.changes }));
    case 'clear':
      return state.shown ? { typedId, own } : { own: { ...INITIAL.own, expect: own.expect } };
    case 'notice':
      return { ...state, notice: action.notice };
  }
}
