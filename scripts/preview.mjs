// Astro's preview server for dist/, with two of its answers replaced by those of an ordinary static host.
import { preview } from 'astro';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { siteLocation } from '../src/site/build/location.ts';

const USAGE = 'npm start -- [--port NUMBER] [--host [ADDRESS]] [--allowed-hosts [NAME,…]] [--open [PATH]]';

/** Three of the flags may stand without a value, which `parseArgs` cannot express. */
function serverOptions(/** @type {string[]} */ given) {
  const isBare = (/** @type {string} */ arg, next = '-') =>
    /^--(host|open|allowed-hosts)$/.test(arg) && next[0] === '-';
  const args = given.map((arg, at) => (isBare(arg, given[at + 1]) ? `${arg}=` : arg));
  const text = /** @type {const} */ ({ type: 'string' });
  const { values } = parseArgs({ args, options: { port: text, host: text, open: text, 'allowed-hosts': text } });
  const { port = '4321', host, open, 'allowed-hosts': hosts } = values;
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Error(`--port takes a number up to 65535, not "${port}".`);
  return {
    port: Number(port),
    host: host === '' || host,
    open: open === '' || open,
    allowedHosts: hosts === '' || hosts?.split(','),
  };
}

const { base } = siteLocation(process.env);

/** @param {import('node:http').IncomingMessage} request @param {import('node:http').ServerResponse} response */
function answered(request, response) {
  const { pathname = '', search = '' } = URL.parse(`http://host${request.url}`) ?? {};
  if (!`${pathname}/`.startsWith(base) || pathname.includes('//')) return false;
  const file = join('dist', pathname.slice(base.length));
  // Without its slash, the verifier's page is outside the reach of its service worker.
  if (!pathname.endsWith('/') && existsSync(join(file, 'index.html'))) {
    response.writeHead(302, { location: `${pathname}/${search}` }).end();
    return true;
  }
  // Astro sends a .gz file as compressed content, which a browser unpacks as it downloads.
  if (extname(pathname) === '.gz' && existsSync(file) && statSync(file).isFile()) {
    response.writeHead(200, { 'content-type': 'application/gzip', 'content-length': statSync(file).size });
    createReadStream(file).pipe(response);
    return true;
  }
  return false;
}

let options;
try {
  options = serverOptions(process.argv.slice(2));
} catch (error) {
  console.error(`${error instanceof Error ? error.message : error}\nUsage: ${USAGE}`);
  process.exit(2);
}
const running = await preview({ server: options });
const { server } = /** @type {typeof running & { server: import('node:http').Server }} */ (running);
const [astro] = server.listeners('request');
server.removeAllListeners('request');
server.on('request', (request, response) => answered(request, response) || astro?.call(server, request, response));
