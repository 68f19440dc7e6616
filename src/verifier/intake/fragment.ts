// What the address asks for: `#verdict=DIGEST`, `#files=…` or both; `#example=ID`; or `#vector=ID`.
import { useEffect } from 'preact/hooks';
import type { Scenario } from '../../lib/inputs/scenario.ts';
import { errorMessage } from '../../lib/wording.ts';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Action, Dispatch } from '../state/inputs.ts';
import { isEvidenceText, writtenItem } from './items.ts';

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

async function loadLink(fragment: string): Promise<Action> {
  const { inputs, expect, error } = await (await engine().session).openLink(fragment);
  return { type: 'link', expect, items: inputs.map(writtenItem), error };
}

/** A link's fragment, even one that was cut inside its first word. */
export const LINK_FRAGMENT = /(verdict|files)(=|%3D)|^#(v[erdict]{0,6}|f[iles]{0,4})$/i;

function actionFor(fragment: string): Promise<Action> | undefined {
  const parameters = new URLSearchParams(fragment.slice(1));
  for (const kind of ['example', 'vector'] as const) {
    const id = parameters.get(kind);
    if (id !== null) return loadScenario(kind, id);
  }
  return LINK_FRAGMENT.test(fragment) ? loadLink(fragment) : undefined;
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

/** Opens the review link that stands anywhere in the text, to any copy of this site, and says whether there was one. */
export async function followLinkIn(text: string, dispatch: Dispatch): Promise<boolean> {
  // A verdict may quote a link. If the worker did not start, verifying the text will say so.
  if (isEvidenceText(text)) return false;
  const session = await engine().session.catch(() => undefined);
  const found = await session?.findLink(text);
  if (found?.error) dispatch(asError(found.error));
  if (found?.fragment) {
    history.replaceState(null, '', found.fragment);
    dispatchEvent(new HashChangeEvent('hashchange'));
  }
  return found !== undefined;
}

/** A reload must not bring back what was dismissed. */
export function forgetFragment(kinds: RegExp) {
  if (kinds.test(location.hash)) history.replaceState(null, '', location.pathname + location.search);
}
