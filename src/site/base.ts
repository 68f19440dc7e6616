/** A site address such as `/verify/`, as it must be written on a host that may serve the site from a sub-path. */
export function withBase(address: string): string {
  return import.meta.env.BASE_URL.replace(/\/$/, '') + address;
}
