import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { cannotWrite } from '../system-errors.ts';
import { temporaryIn } from './publish.ts';

/** Gives a file new content in one step, so that a failure leaves the old content whole. It keeps its mode. */
export function replaceFile(target: string, content: Uint8Array) {
  const temporary = temporaryIn(dirname(target));
  try {
    writeFileSync(temporary, content, { flag: 'wx', mode: statSync(target).mode, flush: true });
    renameSync(temporary, target);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw cannotWrite(target, error);
  }
}
