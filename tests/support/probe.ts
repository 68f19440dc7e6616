// Shows what the content security policy stops, from inside the verifier's own page and worker, in any browser.
import { expect } from '@playwright/test';
import { host, listen } from './host.ts';

async function probe(other) {
  if (globalThis.probed) return;
  globalThis.probed = true;
  const place = globalThis.document ? 'page' : 'worker';
  const url = (way) => `${other}/${place}/${way}`;
  const own = (way) => `${location.origin}/probe/${place}/${way}`;
  const ended = (target) => new Promise((end) => (target.onload = target.onerror = target.onclose = end));
  const ways = [
    () => fetch(url('fetch'), { mode: 'no-cors' }),
    () => import(url('import')),
    () => ended(new WebSocket(url('socket').replace('http', 'ws'))),
    () => place === 'page' && ended(Object.assign(new Image(), { src: url('image') })),
    () => fetch(own(eval(`'eval'`))),
    () => fetch(own(new Function(`return 'function'`)())),
  ];
  await Promise.allSettled(ways.map(async (way) => way()));
  await fetch(own('done'));
}

export const EVERY_WAY_OUT = [
  ...['eval', 'fetch', 'function', 'image', 'import', 'socket'].map((way) => `/page/${way}`),
  ...['eval', 'fetch', 'function', 'import', 'socket'].map((way) => `/worker/${way}`),
];

export const withoutPolicy = (html) => html.replace(/<meta http-equiv="Content-Security-Policy"[^>]*>/, '');

/** The attempts that got through while `verify(origin)` ran. A second loopback server plays the other origin. */
export async function waysOut(verify, page = undefined) {
  using other = await listen((_, response) => response.writeHead(404).end());
  using site = await host('dist', { script: `(${probe})('${other.origin}')`, page });
  await verify(site.origin);
  const reported = () => site.requests.flatMap(({ url }) => /^\/probe(.*)/.exec(url)?.[1] ?? []);
  await expect.poll(reported).toEqual(expect.arrayContaining(['/page/done', '/worker/done']));
  const ways = [...other.requests.map(({ url }) => url), ...reported().filter((url) => !url.endsWith('/done'))];
  return [...new Set(ways)].sort();
}
