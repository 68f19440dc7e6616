// A browser opens a link with an unknown anchor at the top of the page, and says nothing.
import { attempt } from '../../lib/errors.ts';
import { shorten } from '../../lib/wording.ts';

const notice = Object.assign(document.createElement('div'), {
  className: 'missing-anchor callout open',
  role: 'alert',
});

function clauseItem({ id, textContent }: Element): HTMLElement {
  const item = document.createElement('li');
  item.append(Object.assign(document.createElement('a'), { href: `#${id}`, textContent }));
  return item;
}

function checkAnchor(): void {
  const id = attempt(() => decodeURIComponent(location.hash.slice(1))) ?? location.hash.slice(1);
  const target = document.getElementById(id);
  if (notice.isConnected) {
    notice.remove();
    // The browser has scrolled already, and the page has just become shorter.
    target?.scrollIntoView();
  }
  // The verifier keeps its parameters in the fragment.
  if (['', 'top'].includes(id) || target || document.querySelector('.drop-zone')) return;

  const clauses = [...document.querySelectorAll('.clause h3')];
  const named = `“${shorten(id, 80)}”`;
  if (clauses.length === 0) {
    notice.replaceChildren(`This page has no section ${named}. Check the link for a typing mistake.`);
  } else {
    const list = document.createElement('ul');
    list.append(...clauses.map(clauseItem));
    notice.replaceChildren(`This record has no clause ${named}. It has these:`, list);
  }
  document.querySelector('main .sl-container')?.append(notice);
  notice.scrollIntoView({ block: 'nearest' });
}

addEventListener('hashchange', checkAnchor);
checkAnchor();
