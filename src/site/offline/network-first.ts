/**
 * The service worker's answer to anything but a hashed asset: the network's, or else the stored copy.
 * Workbox copies this function's text into the worker, so it can use nothing from outside itself.
 */
export async function networkFirst({ request }: { request: Request }): Promise<Response> {
  const PATIENCE_MS = 4000;
  const stored = await caches.match(request.url, { ignoreSearch: true });
  if (!stored) return fetch(request);
  return Promise.race([
    fetch(request).catch(() => stored),
    new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, stored)),
  ]);
}
