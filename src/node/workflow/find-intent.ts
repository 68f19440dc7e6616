// Finds the intent that a command is to work from, and opens the change with it.
import { parseIntent } from '../../lib/contracts/intent.ts';
import { requireReadableLists } from '../../lib/contracts/intent/wording.ts';
import { intentOfRequest } from '../../lib/contracts/request.ts';
import { INTENT_FOLDER, isUsualIntentPath } from '../../lib/contracts/store-layout.ts';
import { invalidRequest } from '../../lib/errors.ts';
import { emptyIntent, readTask } from '../../lib/loop/fixed-intent.ts';
import { someOf, quote } from '../../lib/wording.ts';
import type { ReadingContext } from '../project/context.ts';
import { readIntent, type GivenIntent } from '../project/intent-file.ts';
import { newSharedReads, openChange, type ChangeRequest, type OpenChange } from './open-change.ts';
import type { WorkflowRequest } from './request.ts';

/** Undefined if the request names none. */
export async function namedIntent(
  { project }: ReadingContext,
  { intent, request }: WorkflowRequest,
): Promise<GivenIntent | undefined> {
  if (request === undefined) return intent === undefined ? undefined : readIntent(intent, project.cwd);
  if (intent !== undefined)
    throw invalidRequest('A request takes the place of an intent.', 'Give only one of the two.');
  // The request is read alone first, so that a refusal counts the lines as its author does.
  requireReadableLists(parseIntent(request), 'The request');
  return { intent: await readTask(intentOfRequest(request), 'The request'), intentName: 'The request' };
}

export const addedIntentPaths = ({ start }: OpenChange<ReadingContext>) =>
  start.differences
    .filter(({ path, before, after }) => isUsualIntentPath(path) && after && (!before || !path.includes('/')))
    .map(({ path }) => path);

/** The one intent that the change adds. It throws if there are several. */
export async function addedIntent(change: OpenChange<ReadingContext>): Promise<GivenIntent | undefined> {
  const { project } = change;
  const [path, ...others] = addedIntentPaths(change);
  if (path === undefined || others.length === 0) return path === undefined ? undefined : readIntent(path, project.top);
  throw invalidRequest(
    `The change has several intents: ${someOf([path, ...others].map(quote), 20)}.`,
    'Name the one that is meant.',
  );
}

export async function requireAddedIntent(change: OpenChange<ReadingContext>): Promise<GivenIntent> {
  const given = await addedIntent(change);
  if (given) return given;
  const hint = `Write what the change must do in ${INTENT_FOLDER}/NAME.md, name another file, or give --request TEXT.`;
  throw invalidRequest(`No intent was given, and the change adds none under ${INTENT_FOLDER}/.`, hint);
}

/** Where the request names no intent, `find` looks for one in the change. Without one from there, an empty one serves. */
export async function openWithIntent<Context extends ReadingContext>(
  context: Context,
  request: WorkflowRequest & ChangeRequest,
  find: (change: OpenChange<ReadingContext>) => Promise<GivenIntent | undefined> = requireAddedIntent,
) {
  const named = await namedIntent(context, request);
  const shared = newSharedReads(context);
  const change = await openChange(context, named ?? { intent: await emptyIntent(), intentName: '' }, request, shared);
  const found = named ? undefined : await find(change);
  return found ? openChange(context, found, request, shared) : change;
}
