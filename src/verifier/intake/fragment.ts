// What the address asks for: `#verdict=DIGEST`, `#files=…` or both; `#example=ID`; or `#vector=ID`.
import { useEffect } from 'preact/hooks';
import type { Scenario } from '../../lib/inputs/scenario.ts';
import { errorMessage } from '../../lib/wording.ts';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Action, Dispatch } from '../state/inputs.ts';
import { writtenItem } from './items.ts';

const FOLDERS = { example: '/examples/', vector: '/conformance/vectors/' };

const asError = (text: string): Action => ({ type: 'notice', notice: { text, isError: true } });

export async function loadScenario(kind: keyof typeof FOLDERS, id: string): Promise<Action> {
  const response = /^\w[\w.-]*$/.test(id)
    ? await fetch(siteAddress(`${FOLDERS[kind]}${id}.json`)).catch(() => undefined)
    : undefined;
  if (!response?.ok) return asError(`That ${kind} could not be loaded. It may not exist, or you may be offline.`);
  const { title, inputs: files, subject, intent, expect, changed, signers } = (await response.json()) as Scenario;
  const items = files.map(writtenItem);
  const idOf = (name?: string) => items.find((item) => item.name === name)?.id;
  const inputs = {
    items,
    subjectId: idOf(subject),
    intentId: idOf(intent),
    expect,
    changedText: changed ? `${changed.join('\n')}\n` : '',
    signers: signers === undefined ? undefined : { name: `the ${kind}’s own list`, text: signers },
  };
  return { type: 'show', example: { kind, id, title }, inputs };
}

/** A link that cannot be read keeps its pin, even a cut one, so that no other verdict passes for the one it meant. */
async function loadLink(pin: string | null, packed: string | null): Promise<Action> {
  const expect = pin?.toLowerCase();
  const opened = await (await engine().session).openLink({ pin: expect, packed: packed ?? undefined });
  return 'error' in opened
    ? { type: 'link', expect: expect ?? '', items: [], error: opened.error }
    : { type: 'link', expect, items: opened.value.map(writtenItem) };
}

function actionFor(fragment: string): Promise<Action> | undefined {
  const parameters = new URLSearchParams(fragment.slice(1));
  for (const kind of ['example', 'vector'] as const) {
    const id = parameters.get(kind);
    if (id !== null) return loadScenario(kind, id);
  }
  const [pin, packed] = [parameters.get('verdict'), parameters.get('files')];
  return pin === null && packed === null ? undefined : loadLink(pin, packed);
}

export function useFragment(dispatch: Dispatch) {
  useEffect(() => {
    async function follow() {
      const fragment = location.hash;
      const action = await actionFor(fragment)?.catch((error: unknown) => asError(errorMessage(error)));
      if (action && location.hash === fragment) dispatch(action);
    }
    const listener = () => void follow();
    listener();
    addEventListener('hashchange', listener);
    return () => removeEventListener('hashchange', listener);
  }, [dispatch]);
}

/** A review link on its own, bare or as Markdown writes one, to any copy of this site. */
const PASTED_LINK = /^\s*(?:\[[^\]\n]*\]\(|<)?(?:https?:\/\/[^\s#]*)?(#(?:verdict|files)=[^\s)>]*)[)>]?\s*$/;

/** Opens the text here if it is a review link, and says whether it was. */
export function followPastedLink(text: string): boolean {
  const fragment = PASTED_LINK.exec(text)?.[1];
  if (!fragment) return false;
  history.replaceState(null, '', fragment);
  dispatchEvent(new HashChangeEvent('hashchange'));
  return true;
}

export const LINK_FRAGMENT = /^#(verdict|files)=/;

/** So that a reload does not bring back what was dismissed. */
export function forgetFragment(kinds: RegExp) {
  if (kinds.test(location.hash)) history.replaceState(null, '', location.pathname + location.search);
}
