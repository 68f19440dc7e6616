// Starts and ends a command: the project, its lock, the store and a scratch folder.
import { resolve } from 'node:path';
import { removeLeftScratch } from '../disk/scratch.ts';
import { withoutRepository } from '../git/command.ts';
import { inScratch, openStore, type CommandContext, type ReadingContext } from '../project/context.ts';
import { lockWorkingTree } from '../project/lock.ts';
import { withProject, type Project } from '../project/project.ts';
import { pathOfKey } from '../signing/key.ts';
import { checkBundleWritable } from './bundles.ts';
import type { WorkflowRequest } from './request.ts';

/** A signal that the caller's own sets off, or the time limit. */
function limited({ signal, timeoutSeconds }: WorkflowRequest) {
  const limit = new AbortController();
  const timeOut = () => limit.abort(new DOMException('The time limit was reached.', 'TimeoutError'));
  const timer = timeoutSeconds === undefined ? undefined : setTimeout(timeOut, timeoutSeconds * 1000);
  return {
    signal: signal ? AbortSignal.any([signal, limit.signal]) : limit.signal,
    release: () => clearTimeout(timer),
  };
}

/** What launched programs get. While signing with `key`, they learn nothing of it, and cannot ask the SSH agent to sign. */
export function environmentFor({ env, cwd }: Project, key?: string): NodeJS.ProcessEnv {
  const tellsOfKey = ([name, value = '']: [string, string?]) =>
    key !== undefined &&
    (/^SSH_(AUTH_SOCK|AGENT_PID|ASKPASS)/.test(name) ||
      value === key ||
      value.includes(pathOfKey(key, cwd) ?? key) ||
      value.includes('--sign'));
  return Object.fromEntries(Object.entries(withoutRepository(env)).filter((variable) => !tellsOfKey(variable)));
}

export const outFileOf = ({ cwd }: Project, out?: string) => out && resolve(cwd, out);

/** Calls `use` once the key can sign, and the store and the bundle can be written. */
export function withCommandContext<Result extends object>(
  request: WorkflowRequest & { writesNoBundle?: boolean },
  use: (context: CommandContext) => Promise<Result>,
) {
  const { observer } = request;
  const sign = request.sign === false ? undefined : request.sign;
  const { signal, release } = limited(request);
  async function start(context: ReadingContext) {
    const { project } = context;
    if (sign !== undefined) await (await import('../signing/key.ts')).checkSigningKey(sign, { cwd: project.cwd });
    const store = openStore(project, request.evidenceRoot);
    if (!request.writesNoBundle) await checkBundleWritable(project, outFileOf(project, request.out));
    return use({
      ...context,
      store,
      storeFolder: store.root,
      env: environmentFor(project, sign),
      sign,
      signal,
      observer,
    });
  }
  return withProject(request, async (project) => {
    const unlock = await lockWorkingTree(project);
    try {
      const prefix = `ao-evidence-run-${project.treeId}-`;
      removeLeftScratch(prefix);
      return await inScratch(project, prefix, request, start);
    } finally {
      unlock();
    }
  }).finally(release);
}
