// The list of signers that the visitor chose. It lasts as long as the tab, since losing it would turn a refusal green.
import { useEffect, useState } from 'preact/hooks';
import { attempt, EvidenceError } from '../../lib/errors.ts';
import { parseAllowedSigners } from '../../lib/signatures/allowed-signers.ts';
import { byteSize } from '../../lib/wording.ts';
import type { SignersFile } from '../protocol.ts';

const KEY = 'ao-evidence-signers';
/** This is room for thousands of keys, and fits in any browser's storage. */
const MOST_BYTES = 2 ** 20;

interface SignersChoice {
  list?: SignersFile;
  /** A file that is no list. Nothing is verified until it is replaced or discarded. Its text may be a secret, and is not kept. */
  refused?: { name: string; message: string; hint?: string };
  /** The browser refused to store the choice. */
  isLostOnReload?: boolean;
}

async function choiceOf(file: File): Promise<SignersChoice> {
  const { name } = file;
  if (file.size > MOST_BYTES) return { refused: { name, message: `It is larger than ${byteSize(MOST_BYTES)}.` } };
  try {
    const text = await file.text();
    parseAllowedSigners(text);
    return { list: { name, text } };
  } catch (error) {
    if (error instanceof EvidenceError) return { refused: { name, message: error.message, hint: error.hint } };
    return { refused: { name, message: 'It could not be read.' } };
  }
}

/** `choice` is undefined until the stored one has been looked for. */
export function useSigners() {
  const [choice, setChoice] = useState<SignersChoice>();
  useEffect(() => {
    const restore = () => {
      const stored = attempt(() => JSON.parse(sessionStorage.getItem(KEY) ?? '{}') as SignersChoice);
      setChoice((current) => (current?.isLostOnReload ? current : (stored ?? {})));
    };
    // Back may bring this page out of the browser's cache, after a later page has chosen another list.
    const onShow = ({ persisted }: PageTransitionEvent) => persisted && restore();
    restore();
    addEventListener('pageshow', onShow);
    return () => removeEventListener('pageshow', onShow);
  }, []);

  function keep(next: SignersChoice) {
    const isStored = attempt(() => {
      sessionStorage.removeItem(KEY);
      if (next.list ?? next.refused) sessionStorage.setItem(KEY, JSON.stringify(next));
      return true;
    });
    setChoice({ ...next, isLostOnReload: !isStored });
  }
  return {
    choice,
    choose: async (file: File) => keep({ list: choice?.list, ...(await choiceOf(file)) }),
    discardRefused: () => keep({ list: choice?.list }),
    forget: () => keep({}),
  };
}

export type SignersControl = ReturnType<typeof useSigners>;
