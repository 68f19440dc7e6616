import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readEvent } from '../../../src/node/gate/github-event.ts';
import { scratchFolder } from '../../support/cli.ts';
import { writeFiles } from '../../support/on-disk.ts';

const SERVER = 'https://forge.invalid';
const PULL = { number: 5, title: 'Title', user: { login: 'a' }, head: { repo: { full_name: 'Shop/prices' } } };
const GH = `#!/bin/sh
case "$1 $2 $3" in
  'pr view ${SERVER}/Shop/prices/pull/5') echo '{"closingIssuesReferences":[{"url":"${SERVER}/Shop/prices/issues/1"}]}' ;;
  'issue view ${SERVER}/shop/prices/issues/1') echo '{"title":"One","body":"First.<!-- hint -->"}' ;;
  'api repos/Shop/prices/pulls/5 ') echo '${JSON.stringify({ ...PULL, body: 'Text.' })}' ;;
  *) exit 1 ;;
esac`;

function read(event, { gh = GH, wantsRequest = true, GITHUB_RUN_ATTEMPT = '1' } = {}) {
  const PATH = scratchFolder();
  const [program, GITHUB_EVENT_PATH] = writeFiles(PATH, { gh, 'event.json': JSON.stringify(event) });
  chmodSync(program, 0o755);
  return readEvent(
    { PATH, GITHUB_EVENT_PATH, GITHUB_RUN_ATTEMPT, GITHUB_SERVER_URL: SERVER, GITHUB_REPOSITORY: 'Shop/prices' },
    wantsRequest,
  );
}

const withBody = (body) => ({ pull_request: { ...PULL, body } });
const LINK = `https://site.invalid/#verdict=${'a'.repeat(64)}`;

test.each([
  [null, ''],
  ['a\r\n<!-- x\r\ny -->b', '\n\na\nb'],
  ['Keep `<!-- a -->` and\n```\n<!-- b -->\n```', '\n\nKeep `<!-- a -->` and\n```\n<!-- b -->\n```'],
  [`Text.\n\n${LINK}\n[Review it](${LINK})`, '\n\nText.'],
  ['See [this](https://site.invalid/#top).', '\n\nSee [this](https://site.invalid/#top).'],
])('the description %j follows the linked issue and the title', (body, text) => {
  expect(read(withBody(body))).toMatchObject({ request: `# One\n\nFirst.\n\n# Title${text}`, unread: [] });
});

test('an issue comes once, and one that cannot be fetched is named', () => {
  const { request, unread } = read(withBody(`Fixes #1, closes: a/b#2, resolves ${SERVER}/c/d/issues/3. See #4.`));
  expect([request.match(/First/g), unread]).toEqual([['First'], [`${SERVER}/a/b/issues/2`, `${SERVER}/c/d/issues/3`]]);
});

test('without gh the description is still the request', () => {
  expect(read(withBody('Text.'), { gh: '#!/bin/sh\nexit 1' })).toMatchObject({
    request: '# Title\n\nText.',
    unread: ['The list of linked issues'],
  });
});

test('the queue gets the pull request’s own number and request, or an error', () => {
  const queued = (name) => read({ merge_group: { head_ref: `refs/heads/gh-readonly-queue/pr-9-a/${name}` } });
  expect(queued('pr-5-0abc')).toEqual(read(withBody('Text.')));
  expect(() => queued('pr-6-0abc')).toThrow('could not be fetched');
});

test('a deleted fork is a fork, and an author’s intent needs no request', () => {
  const event = { pull_request: { ...PULL, head: { repo: null } } };
  expect(read(event, { wantsRequest: false })).toMatchObject({ isFork: true, request: undefined, number: '5' });
});

test('a re-run reads the description as it is now, and refuses a target that has changed since', () => {
  const again = (pull, more = {}) => read({ pull_request: { ...PULL, ...pull } }, { GITHUB_RUN_ATTEMPT: '2', ...more });
  expect(again({ body: 'An older text.' })).toEqual(read(withBody('Text.')));
  expect(() => again({ base: { ref: 'other' } })).toThrow('no longer has');
  expect(() => again({}, { gh: '#!/bin/sh\nexit 1' })).toThrow('could not be fetched');
});
