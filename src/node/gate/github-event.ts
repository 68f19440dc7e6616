// Reads the pull request that a GitHub event is about, and composes its request.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { attempt, invalidRequest } from '../../lib/errors.ts';
import { linksIn } from '../../lib/inputs/links.ts';
import { systemProgram } from '../process/find-program.ts';

interface Titled {
  title: string;
  body: string | null;
}

interface Pull extends Titled {
  number: number;
  user?: { login: string };
  head: { repo?: { full_name: string } };
  base?: { ref: string };
}

interface GitHubEvent {
  pull_request?: Pull;
  merge_group?: { head_ref: string };
}

/** Undefined if `gh` is missing or fails. Its own message then goes to the log. */
const askGitHub = (env: NodeJS.ProcessEnv, ...args: string[]) =>
  attempt((): unknown => JSON.parse(execFileSync(systemProgram('gh', env), args, { env, encoding: 'utf8' })));

/** The two kinds of code come first, since what looks like a comment in them is part of the text. */
const CODE_OR_COMMENT = /(```[^]*?```|`[^`\n]*`)|<!--[^]*?-->/g;
const LINK_OR_WORD = /\[[^[\]\n]*\]\(\S+\)|\S+/g;

/** Pasting a review link into a description must not make it another request. */
const textOf = ({ title, body }: Titled) =>
  `# ${title}\n\n${body ?? ''}`
    .replaceAll('\r\n', '\n')
    .replace(CODE_OR_COMMENT, '$1')
    .replace(LINK_OR_WORD, (word) => (linksIn(word).length > 0 ? '' : word))
    .trim();

const CLOSES = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +([\w.-]+\/[\w.-]+)?(?:#|\/issues\/)(\d+)/gi;

/** GitHub's list leaves out an issue that the token cannot read, so the description is searched too. */
function requestOf(pull: Pull, env: NodeJS.ProcessEnv) {
  const addressOf = (path: string, repository = env.GITHUB_REPOSITORY) =>
    `${env.GITHUB_SERVER_URL}/${repository}/${path}`;
  const own = textOf(pull);
  const listed = askGitHub(env, 'pr', 'view', addressOf(`pull/${pull.number}`), '--json', 'closingIssuesReferences') as
    { closingIssuesReferences: { url: string }[] } | undefined;
  const addresses = [
    ...Array.from(own.replaceAll(`${env.GITHUB_SERVER_URL}/`, '').matchAll(CLOSES), ([, repository, number]) =>
      addressOf(`issues/${number}`, repository),
    ),
    ...(listed?.closingIssuesReferences.map(({ url }) => url) ?? []),
  ];
  const unread = listed ? [] : ['The list of linked issues'];
  const issues = [...new Set(addresses.map((address) => address.toLowerCase()))].flatMap((address) => {
    const issue = askGitHub(env, 'issue', 'view', address, '--json', 'title,body') as Titled | undefined;
    if (!issue) unread.push(address);
    return issue ? textOf(issue) : [];
  });
  return { request: [...issues, own].join('\n\n'), unread };
}

/** A re-run gets the event of its first attempt, and must not pass on a description or a target that is gone. */
function pullOf({ pull_request: given, merge_group: queued }: GitHubEvent, env: NodeJS.ProcessEnv): Pull {
  if (given && (env.GITHUB_RUN_ATTEMPT ?? '1') === '1') return given;
  // A merge queue's event has only a branch, named `gh-readonly-queue/TARGET/pr-NUMBER-COMMIT`.
  const number = given?.number ?? /\/pr-(\d+)-\w+$/.exec(queued?.head_ref ?? '')?.[1];
  const pull = number && (askGitHub(env, 'api', `repos/${env.GITHUB_REPOSITORY}/pulls/${number}`) as Pull | undefined);
  if (!pull) throw invalidRequest('The pull request could not be fetched.', 'Run the jobs, or queue it, again.');
  if (!given || given.base?.ref === pull.base?.ref) return pull;
  throw invalidRequest('This run is for a target that the pull request no longer has.', 'Re-run its latest run.');
}

/** Without `wantsRequest` the intent is the author's, and no issue is fetched. */
export function readEvent(env: NodeJS.ProcessEnv, wantsRequest: boolean) {
  const pull = pullOf(JSON.parse(readFileSync(env.GITHUB_EVENT_PATH ?? '', 'utf8')) as GitHubEvent, env);
  return {
    number: String(pull.number),
    author: pull.user?.login,
    description: pull.body ?? '',
    isFork: pull.head.repo?.full_name !== env.GITHUB_REPOSITORY,
    ...(wantsRequest ? requestOf(pull, env) : { request: undefined, unread: [] }),
  };
}
