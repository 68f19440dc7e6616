import { markdownLink } from '../../site/decisions/present.ts';

const CONFIRMATION_MS = 2500;

const record = document.querySelector<HTMLElement>('[data-citations]');
const announcer = document.querySelector('#copy-status');
const citations = JSON.parse(record?.dataset.citations ?? '{}') as Record<string, string>;

async function copy(button: HTMLElement): Promise<void> {
  const clause = button.dataset.clause ?? '';
  const text = citations[clause] ?? document.title;
  const link = markdownLink(text, location.origin + location.pathname + (clause && `#${clause}`));
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    // A page served over plain HTTP has no clipboard, and a browser may refuse it.
    prompt('The browser does not let this page copy. Copy the link from here:', link);
    return;
  }
  button.dataset.copied = '';
  announcer?.replaceChildren(`Copied a Markdown link to ${text}`);
  setTimeout(() => {
    delete button.dataset.copied;
    if (!document.querySelector('[data-copied]')) announcer?.replaceChildren();
  }, CONFIRMATION_MS);
}

for (const button of document.querySelectorAll<HTMLElement>('button.copy-link')) {
  button.addEventListener('click', () => void copy(button));
}
