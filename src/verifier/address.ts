const BASE = import.meta.env.BASE_URL.replace(/\/$/, '');

/** A path on this site, which may be served from a sub-path. */
export const sitePath = (path: string) => BASE + path;

/** The same in full, for text that leaves the page. */
export const siteAddress = (path: string) => new URL(sitePath(path), location.href).href;
