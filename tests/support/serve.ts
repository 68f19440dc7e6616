// A plain static host on loopback: no headers, no rewrites. `node serve.ts FOLDER PORT` runs it on its own.
import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';

export async function serve(folder, port = 0) {
  const server = createServer(sirv(folder, { dev: true })).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

if (process.argv[1] === import.meta.filename) await serve(process.argv[2], Number(process.argv[3]));
