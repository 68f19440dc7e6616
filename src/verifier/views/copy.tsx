import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { shortDigest } from '../../lib/wording.ts';

const CONFIRMED_MS = 2000;

interface CopyProps {
  /** A function should have its answer ready by the click, since some browsers allow a copy only at once. */
  text: string | (() => Promise<string>);
  class?: string;
  label?: string;
  children: ComponentChildren;
}

/** Where the browser refuses the clipboard, the text is shown to be copied by hand. */
export function Copy({ text, class: className = 'button', label, children }: CopyProps) {
  const [state, setState] = useState<'ready' | 'copied' | 'refused'>('ready');
  useEffect(() => {
    const timer = state === 'copied' ? setTimeout(() => setState('ready'), CONFIRMED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [state]);
  const [lastTried, setLastTried] = useState('');
  async function copy() {
    const value = typeof text === 'string' ? text : await text();
    setLastTried(value);
    await navigator.clipboard.writeText(value).then(
      () => setState('copied'),
      () => setState('refused'),
    );
  }
  return (
    <span class="copy">
      <button
        class={className}
        aria-label={label}
        title={label && typeof text === 'string' ? text : undefined}
        onClick={() => void copy()}
      >
        {children}
      </button>
      <span aria-live="polite" class={state === 'copied' ? 'copied' : 'sr-only'}>
        {{ ready: '', copied: 'Copied', refused: 'The browser refused to copy. The text follows.' }[state]}
      </span>
      {state === 'refused' && (
        <textarea
          readOnly
          aria-label="Text to copy"
          value={lastTried}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </span>
  );
}

export function Digest({ value, suffix = '' }: { value: string; suffix?: string }) {
  const short = shortDigest(value) + suffix;
  return (
    <Copy text={value + suffix} class="digest" label={`${short}: copy in full`}>
      {short}
    </Copy>
  );
}

export function download(blob: Blob | undefined, name: string) {
  if (!blob) return;
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
