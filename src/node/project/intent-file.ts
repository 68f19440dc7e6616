import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { readTask, type FixedIntent } from '../../lib/loop/fixed-intent.ts';
import { cannotRead } from '../system-errors.ts';

export interface GivenIntent {
  intent: FixedIntent;
  /** What messages call it. */
  intentName: string;
  /** The real path of its file, if it has one. */
  intentFile?: string;
}

/** `given` is the intent's file, or its bytes. */
export async function readIntent(given: string | Uint8Array, cwd: string): Promise<GivenIntent> {
  if (typeof given !== 'string') return { intent: await readTask(new Uint8Array(given)), intentName: 'The intent' };
  try {
    const file = realpathSync.native(resolve(cwd, given));
    return { intent: await readTask(new Uint8Array(readFileSync(file)), given), intentName: given, intentFile: file };
  } catch (error) {
    throw cannotRead('the intent', given, error);
  }
}

/** What an intent's file holds now. Undefined if it is gone. */
export function readAgain(file: string | undefined): Uint8Array | undefined {
  try {
    return file === undefined ? undefined : readFileSync(file);
  } catch {
    return undefined;
  }
}
