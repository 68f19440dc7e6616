import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseIntent } from '../../lib/contracts/intent.ts';
import { attempt } from '../../lib/errors.ts';
import { readTask, type FixedIntent } from '../../lib/loop/fixed-intent.ts';
import { sha256 } from '../disk/hasher.ts';
import { cannotRead } from '../system-errors.ts';

export interface GivenIntent {
  intent: FixedIntent;
  /** What messages call it. */
  intentName: string;
  /** The real path of its file, if it has one. */
  intentFile?: string;
}

/** For a command that needs no intent. It allows any path, and lets no test change. */
export const noIntent = (): GivenIntent => ({
  intent: { ...parseIntent(''), bytes: new Uint8Array(), digest: sha256('') },
  intentName: '',
});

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

/** What a file holds now. Undefined if it is gone, or cannot be read. */
export const readAgain = (file = '') => attempt(() => readFileSync(file));
