// What the address asks for: `#verdict=DIGEST`, optionally `&files=…`; `#example=ID`; or `#vector=ID`.
import { useEffect } from 'preact/hooks';
import type { Scenario } from '../../lib/scenario.ts';
import { errorMessage } from '../../lib/wording.ts';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Action, Dispatch } from '../state/inputs.ts';
import { writtenItem } from './items.ts';

const FOLDERS = { example: '/examples/', vector: '/conformance/vectors/' };

export async function loadScenario(kind: keyof typeof FOLDERS, id: string): Promise<Action> {
  const response = /^\w[\w.-]*$/.test(id)
    ? await fetch(siteAddress(`${FOLDERS[kind]}${id}.json`)).catch(() => undefined)
    : undefined;
  if (!response?.ok)
    return { type: 'notice', notice: `That ${kind} could not be loaded. It may not exist, or you may be offline.` };
  const { title, inputs: files, subject, intent, expect, changed = [] } = (await response.json()) as Scenario;
  const items = files.map(writtenItem);
  const idOf = (name?: string) => items.find((item) => item.name === name)?.id;
  const inputs = { items, subjectId: idOf(subject), intentId: idOf(intent), expect, changedText: changed.join('\n') };
  return { type: 'show', example: { kind, id, title }, inputs };
}

async function loadLink(pin: string, packed: string | null): Promise<Action> {
  const expect = pin.toLowerCase();
  // A pin that was cut short stays in force. Dropping it would let any verdict pass for the one that was meant.
  if (!/^[0-9a-f]{64}$/.test(expect)) {
    const notice =
      'The link is damaged: it should name a verdict by 64 hex digits. No verdict can match it, so ask for the link again.';
    return { type: 'link', expect, items: [], notice };
  }
  if (packed === null) return { type: 'link', expect, items: [] };
  const files = await (await engine().session).unpackLink(packed);
  return 'error' in files
    ? { type: 'link', expect, items: [], notice: files.error }
    : { type: 'link', expect, items: files.value.map(writtenItem) };
}

function actionFor(fragment: string): Promise<Action> | undefined {
  const parameters = new URLSearchParams(fragment.slice(1));
  for (const kind of ['example', 'vector'] as const) {
    const id = parameters.get(kind);
    if (id !== null) return loadScenario(kind, id);
  }
  const [pin, packed] = [parameters.get('verdict'), parameters.get('files')];
  return pin === null && packed === null ? undefined : loadLink(pin ?? '', packed);
}

export function useFragment(dispatch: Dispatch) {
  useEffect(() => {
    async function follow() {
      const fragment = location.hash;
      const action = await actionFor(fragment)?.catch((error: unknown): Action => ({
        type: 'notice',
        notice: errorMessage(error),
      }));
      if (action && location.hash === fragment) dispatch(action);
    }
    const listener = () => void follow();
    listener();
    addEventListener('hashchange', listener);
    return () => removeEventListener('hashchange', listener);
  }, [dispatch]);
}

/** So that a reload does not bring back what was dismissed. */
export function forgetFragment(kinds: RegExp) {
  if (kinds.test(location.hash)) history.replaceState(null, '', location.pathname + location.search);
}
