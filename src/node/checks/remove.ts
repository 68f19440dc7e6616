import { chmodSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { cannotWrite } from '../system-errors.ts';

function makeWritable(path: Buffer) {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path, 'buffer')) makeWritable(Buffer.concat([path, Buffer.from('/'), name]));
}

/** Removes a file, a link or a whole folder. A check may have left folders read-only, as Go does with its modules. */
export function removeAll(path: string | Buffer) {
  const remove = () => rmSync(path, { recursive: true, force: true });
  try {
    try {
      remove();
    } catch {
      makeWritable(Buffer.from(path));
      remove();
    }
  } catch (error) {
    throw cannotWrite(path.toString(), error);
  }
}
