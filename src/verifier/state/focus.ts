// Keeps the keyboard's place and the result in sight while parts of the page are replaced.
import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

function focusOn(element: HTMLElement) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** When the focused control is removed, the nearest element around it that is still shown takes the focus. */
export function useKeptFocus(root: RefObject<HTMLElement>) {
  useEffect(() => {
    const page = root.current;
    if (!page) return undefined;
    let around: HTMLElement[] = [];
    const note = (event: FocusEvent) => (around = event.composedPath().filter((node) => node instanceof HTMLElement));
    const isShown = (element: HTMLElement) => element.getClientRects().length > 0;
    const observer = new MutationObserver(() => {
      const [focused] = around;
      if (!focused || isShown(focused) || ![document.body, focused].some((each) => each === document.activeElement))
        return;
      focusOn(around.find(isShown) ?? page);
    });
    page.addEventListener('focusin', note);
    observer.observe(page, { childList: true, subtree: true });
    return () => {
      page.removeEventListener('focusin', note);
      observer.disconnect();
    };
  }, []);
}

/**
 * A drop or a button can be anywhere on a long page, and its result is at the top. `result` changes with each new input
 * and each new headline, and is undefined while there is none. Someone who is typing is left where they are.
 */
export function useResultInSight(area: RefObject<HTMLElement>, result: string | undefined) {
  const last = useRef<string>();
  useEffect(() => {
    if (result === undefined || result === last.current) return;
    last.current = result;
    const { activeElement } = document;
    if (!area.current || (activeElement instanceof HTMLTextAreaElement && activeElement.value !== '')) return;
    scrollTo({ top: 0 });
    area.current.firstElementChild?.firstElementChild?.scrollIntoView({ block: 'nearest' });
    if (activeElement !== document.body) focusOn(area.current);
  }, [result]);
}
