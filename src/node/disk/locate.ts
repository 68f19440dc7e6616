/** Where a tree's path is on the disk. A name that is not UTF-8 gets its bytes back, undoing the engine's `decodeName`. */
export function locate(root: string, path: string): string | Buffer {
  if (path.isWellFormed()) return `${root}/${path}`;
  const names = path.split('/').map((name) => Buffer.from(`/${name}`, name.isWellFormed() ? 'utf8' : 'latin1'));
  return Buffer.concat([Buffer.from(root), ...names]);
}
