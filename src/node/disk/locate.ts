/** The bytes of paths. A name that is not UTF-8 gets its own back, which undoes the engine's `decodeName`. */
export function pathBytes(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  return Buffer.concat(text.split(/([\0/])/).map((part) => Buffer.from(part, part.isWellFormed() ? 'utf8' : 'latin1')));
}

/** Where a tree's path is on the disk. */
export const locate = (root: string, path: string) =>
  path.isWellFormed() ? `${root}/${path}` : pathBytes(`${root}/${path}`);
