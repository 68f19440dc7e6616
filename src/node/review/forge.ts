// Which site hosts a repository, so that a summary can link to its lines.
import type { Forge } from '../../lib/report/forge.ts';
import { linesOf, tryGit } from '../git/command.ts';
import { withRepository } from '../git/repository.ts';
import { findCommit } from '../git/revisions.ts';

type Host = Omit<Forge, 'commit'>;

const KINDS = new Map<string, Forge['kind']>([
  ['github.com', 'github'],
  ['gitlab.com', 'gitlab'],
  ['codeberg.org', 'forgejo'],
  ['bitbucket.org', 'bitbucket'],
]);

/** The address is built again from its host and path, since a remote's own may hold a token. */
export function hostOfRemote(remote: string): Host | undefined {
  const [, name = '', path] =
    /^(?:[a-z+]+:\/\/)?(?:[^/]*@)?([\w.-]+)(?::\d+\/|[:/])\/?([\w./-]+?)(?:\.git)?\/?$/.exec(remote) ?? [];
  const kind = KINDS.get(name);
  return kind && path ? { kind, url: `https://${name}/${path}` } : undefined;
}

/** A job's variables also name a forge that a team hosts itself. */
function hostOfJob(env: NodeJS.ProcessEnv): Host | undefined {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name, CI_PROJECT_URL: project } = env;
  const kind = (env.FORGEJO_ACTIONS ?? env.GITEA_ACTIONS) ? 'forgejo' : 'github';
  if (server && name) return { kind, url: `${server}/${name}` };
  return project ? { kind: 'gitlab', url: project } : undefined;
}

/** Undefined unless the job or the remote `origin` names a known forge. */
export function forgeAt(revision: string): Promise<Forge | undefined> {
  return withRepository('.', async (repository) => {
    const [remote = ''] = linesOf((await tryGit(repository, ['config', '--get', 'remote.origin.url'])).stdout);
    const host = hostOfJob(process.env) ?? hostOfRemote(remote);
    const commit = host && (await findCommit(repository, revision));
    return host && commit ? { ...host, commit } : undefined;
  });
}
