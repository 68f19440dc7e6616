// Where each kind of file lives in a store or a bundle. Readers and writers both take the layout from here.
import { utf8, type ByteArray } from '../encoding/bytes.ts';
import { canonicalJson } from '../encoding/canonical.ts';

export const STORE_FOLDERS = {
  intent: 'intents',
  verdict: 'verdicts',
  manifest: 'manifests',
  receipt: 'receipts',
} as const;

/** Where AgentOps itself keeps a store inside a project. */
export const PROJECT_STORE = '.agents/ao';

/** Where a project keeps the bundles that its pull requests add. */
export const BUNDLE_FOLDER = '.evidence';

/** Where a project keeps its intents. */
export const INTENT_FOLDER = 'intents';

/** Whether a command that is given no intent looks for one at this path. */
export const isUsualIntentPath = (path: string) =>
  path === 'intent.md' || (path.startsWith(`${INTENT_FOLDER}/`) && path.endsWith('.md'));

/** The project's settings, at its top. */
export const SETTINGS_FILE = 'ao-evidence.json';

/** The workflow that runs the gate. */
export const WORKFLOW_FILE = '.github/workflows/ao-evidence.yml';

/** The project's copy of the command, which that workflow runs. */
export const COMMAND_COPY_FILE = '.github/ao-evidence/cli.txt';

/** From the store's top. */
export function storePath(kind: keyof typeof STORE_FOLDERS, digest: string): string {
  return `${STORE_FOLDERS[kind]}/sha256/${digest}.${kind === 'intent' ? 'intent' : 'json'}`;
}

/** Where a link that was made with its source keeps one side of a changed file. No store or bundle has such a file. */
export const sourcePath = (digest: string) => `source/sha256/${digest}`;
export const sourcePatchPath = (digest: string) => `${sourcePath(digest)}.patch`;

/** The path of a verdict's first signature (`index` 0) or of a further one. */
export function signaturePath(digest: string, index = 0): string {
  return `${storePath('verdict', digest)}${index > 0 ? `.${index}` : ''}.sig`;
}

/** Whether the path is that of a bundle directly under `.evidence/`. Only its content shows that it is one. */
export function isBundlePath(path: string): boolean {
  return path.startsWith(`${BUNDLE_FOLDER}/`) && /^[^/]+\.(tar\.gz|tgz)$/.test(path.slice(BUNDLE_FOLDER.length + 1));
}

/** A JSON document's exact bytes in a store. A verdict's signature is over these. */
export const storedBytes = (value: unknown): ByteArray => utf8(`${canonicalJson(value)}\n`);

/** A folder that holds one of these is the top of a project. */
export const SIGNS_OF_PROJECT = [SETTINGS_FILE, BUNDLE_FOLDER, '.git'];
