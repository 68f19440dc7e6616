// What a file's name suggests. Names only say where to look; content and digests decide.
import { addressIn, fileName } from '../paths.ts';

export const isJsonName = (name: string) => /\.json$/i.test(name);
export const isIntentName = (name: string) => /intent/i.test(name);
export const isVerdictName = (name: string) => /verdict/i.test(name) || addressIn(name, 'json') !== undefined;

/** Folders that the search for evidence never enters. */
export const isVendored = (path: string) => /(^|\/)(\.git|node_modules)(\/|$)/.test(path);

export function mayBeEvidence(path: string): boolean {
  return /\.json$|intent|verdict/i.test(fileName(path)) && !isVendored(path);
}
