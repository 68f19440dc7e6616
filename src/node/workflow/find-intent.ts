// Finds the intent that a command is to work from, and opens the change with it.
import { parseIntent } from '../../lib/contracts/intent.ts';
import { requireReadableLists } from '../../lib/contracts/intent/wording.ts';
import { intentOfRequest } from '../../lib/contracts/request.ts';
import { INTENT_FOLDER, isUsualIntentPath } from '../../lib/contracts/store-layout.ts';
import { invalidRequest } from '../../lib/errors.ts';
import { readTask } from '../../lib/loop/fixed-intent.ts';
import { pathsOf } from '../../lib/paths.ts';
import { someQuoted } from '../../lib/wording.ts';
import type { ReadingContext } from '../project/context.ts';
import { noIntent, readIntent, type GivenIntent } from '../project/intent-file.ts';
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

/** The intent that the change adds, if it adds exactly one. `ifSeveral` is given their names. */
export async function addedIntent({ project, start }: OpenChange<ReadingContext>, ifSeveral: (names: string) => void) {
  const paths = pathsOf(
    start.differences.filter(
      ({ path, before, after }) => isUsualIntentPath(path) && after && (!before || !path.includes('/')),
    ),
  );
  if (paths.length > 1) ifSeveral(someQuoted(paths, 20));
  return paths.length === 1 ? readIntent(paths[0] as string, project.top) : undefined;
}

async function requireAddedIntent(change: OpenChange<ReadingContext>): Promise<GivenIntent> {
  const given = await addedIntent(change, (names) => {
    throw invalidRequest(`The change has several intents: ${names}.`, 'Name the one that is meant.');
  });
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
  const change = await openChange(context, named ?? noIntent(), request, shared);
  const found = named ? undefined : await find(change);
  return found ? openChange(context, found, request, shared) : change;
}
