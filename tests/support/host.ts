// A static host on loopback that notes what it is asked for, and may alter the pages and scripts that it serves.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import sirv from 'sirv';

export async function listen(answer, port = 0) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request).catch(() => '') });
    answer(request, response);
  }).listen(Number(port), '127.0.0.1');
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    requests,
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** `script` runs first in each of the site's scripts, and `page` rewrites each page. */
export function host(folder, { script = '', page = (html) => html } = {}) {
  const files = sirv(folder, { dev: true });
  return listen((request, response) => {
    const file = join(folder, new URL(request.url, 'http://host').pathname.replace(/\/$/, '/index.html'));
    const send = (type, body) =>
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
    if (!existsSync(file)) response.writeHead(404).end();
    else if (file.endsWith('.html')) send('text/html', page(readFileSync(file, 'utf8')));
    else if (/_astro.*\.js$/.test(file)) send('text/javascript', `${script};${readFileSync(file, 'utf8')}`);
    else files(request, response);
  });
}
