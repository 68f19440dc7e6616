// What a file's name suggests. Names only say where to look; content and digests decide.
import { isBundlePath } from '../contracts/store-layout.ts';
import { addressIn, fileName, parentOf } from '../paths.ts';

export const isJsonName = (name: string) => /\.json$/i.test(name);
export const isDocumentName = (name: string) => /\.(jsonl?|md|txt|log|sig|intent)$/i.test(name);
export const isIntentName = (name: string) => /intent/i.test(name);
export const isVerdictName = (name: string) => /verdict/i.test(name) || addressIn(name, 'json') !== undefined;

/** The name of the file that a signature is for: `x.json` for `x.json.sig` and `x.json.2.sig`. */
export const signedName = (name: string) => /^(.*?)(?:\.\d+)?\.sig$/is.exec(name)?.[1];

/** The digest that starts a name, as a store and a second download both write it. */
export const leadingDigest = (name: string) => /^[0-9a-f]{64}/i.exec(name)?.[0].toLowerCase();

/** Folders that the search for evidence never enters. */
export const isVendored = (path: string) => /(^|\/)(\.git|node_modules)(\/|$)/.test(path);

export function mayBeEvidence(path: string): boolean {
  const name = fileName(path);
  const isLikely = /\.json(\.\d+)?(\.sig)?$|intent|verdict/i.test(name);
  return (isLikely || isBundlePath(`${fileName(parentOf(path))}/${name}`)) && !isVendored(path);
}

/** What browsers and file managers add to the name of a second copy: ` (1)`, `(1)`, `-2`, ` 2`, ` copy` or ` - Copy`. */
const COPY_MARK = /(?: ?\(\d+\)|[ -]\d{1,2}|(?: -)? copy)(?=(?: ?\(\d+\)| \d+)?(?:\.[a-z]\w*)*$)/gi;

/** The name that a download had before it was saved beside an earlier one. */
export const originalName = (path: string) => fileName(path.replace(/\/+$/, '')).replace(COPY_MARK, '');
