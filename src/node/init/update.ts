// `init --update`. A pull request brings its own workflow, but is held to the target's copy and settings. So where one
// change could not pass the gate, this makes only the first of two.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch, createPatch } from 'diff';
import { applyEdits, modify } from 'jsonc-parser';
import { SIGNERS_FILE } from '../../lib/contracts/init-files.ts';
import { readSettings, type Settings } from '../../lib/contracts/settings.ts';
import { COMMAND_COPY_FILE, SETTINGS_FILE, WORKFLOW_FILE } from '../../lib/contracts/store-layout.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { attempt, invalidRequest } from '../../lib/errors.ts';
import { sha256 } from '../disk/hasher.ts';
import { replaceFile } from '../disk/replace.ts';
import { tryGit } from '../git/command.ts';
import { resolveTarget } from '../git/revisions.ts';
import { renewCopy, writeNew, type InitRequest, type InitResult } from './init.ts';
import { makeCiKey } from './keys.ts';
import { signersText } from './templates.ts';
import { PREPARE, workflowWithCopy } from './workflow-template.ts';

/** The SHA-256 of the workflow that versions before 0.4.0 wrote. */
const EARLIER_WORKFLOW = 'f2d09f64813229e8bacff033efe0d3de4a377947ddd5d787d77a529b46ef0401';

/** GitHub runs no file with this ending. */
export const PROPOSED_WORKFLOW_FILE = `${WORKFLOW_FILE}.new`;

export interface UpdateResult extends InitResult {
  /** What must be merged before the rest can be written. */
  first?: 'copy' | 'settings';
  /** The target branch, and its settings if they can be read. */
  target: { name: string; settings?: Settings };
}

async function readTarget({ repository }: InitRequest) {
  const target = repository && (await resolveTarget(repository).catch(() => undefined));
  const read = async (path: string) =>
    target ? (await tryGit(repository, ['cat-file', 'blob', `${target.commit}:${path}`])).stdout : Buffer.of();
  const [copy, settings] = [await read(COMMAND_COPY_FILE), await read(SETTINGS_FILE)];
  return {
    name: target?.name ?? 'HEAD',
    settings: attempt(() => readSettings(settings)),
    hasOldCopy: copy.length > 0 && !copy.includes(PREPARE),
  };
}

/** Applies what differs between two of our workflows to the team's. False if their edits are in the way. */
function withTeamsEdits(theirs: string, before: string, after: string): string | false {
  if (sha256(theirs) === EARLIER_WORKFLOW) return after;
  if (!theirs.includes(PREPARE)) return false;
  return theirs === after ? after : applyPatch(theirs, createPatch('', before, after, '', '', { context: 1 }));
}

export async function updateProject(request: InitRequest): Promise<UpdateResult> {
  const { top } = request;
  const target = await readTarget(request);
  const result: UpdateResult = { written: [], kept: [], warnings: [], target };
  const read = (path: string) => attempt(() => readFileSync(join(top, path), 'utf8'));
  function write(path: string, text: string) {
    if (text === read(path)) return;
    if (!writeNew(join(top, path), text)) replaceFile(join(top, path), text);
    if (!result.written.includes(path)) result.written.push(path);
  }
  function set(key: string, value: string) {
    const text = read(SETTINGS_FILE) ?? '';
    write(
      SETTINGS_FILE,
      applyEdits(text, modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } })),
    );
  }

  if (request.judge && !read(SETTINGS_FILE))
    throw invalidRequest(`There is no ${SETTINGS_FILE} to update.`, 'Leave out --update.');
  (renewCopy(request) ? result.written : result.kept).push(COMMAND_COPY_FILE);
  if (target.hasOldCopy) return { ...result, first: 'copy' };

  const before = readSettings(utf8(read(SETTINGS_FILE) ?? '{}'));
  const { judge = before.judge } = request;
  const settings = { ...before, judge };
  if (judge === 'ci' && before.judge !== 'ci') {
    const key = await makeCiKey(request.env);
    const list = before.signers || SIGNERS_FILE;
    write(list, signersText(key.line));
    set('signers', list);
    result.warnings.push(
      `CI’s key is now the only one in ${list}. Verdicts that others signed stop counting once this is merged.`,
    );
    result.ciKey = key.file;
  }
  if (judge !== before.judge) set('judge', judge);
  result.inForce = settings;
  // This pull request still needs the job `judge`.
  if (target.settings?.judge === 'ci' && judge !== 'ci') return { ...result, first: 'settings' };

  const theirs = read(WORKFLOW_FILE)?.replaceAll('\r\n', '\n');
  // A project that uses the Action keeps it, unless it chooses a judge.
  if (!theirs || !(request.judge ?? theirs.includes(COMMAND_COPY_FILE))) return result;
  const wanted = workflowWithCopy(top, settings);
  const written = workflowWithCopy(top, { ...settings, judge: theirs.includes('github judge') ? 'ci' : 'author' });
  const merged = withTeamsEdits(theirs, written, wanted);
  if (merged !== theirs) write(merged ? WORKFLOW_FILE : PROPOSED_WORKFLOW_FILE, merged || wanted);
  return result;
}
