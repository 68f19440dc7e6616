import * as fc from 'fast-check';
import { parseHTML } from 'linkedom';
import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { memoryFolder, openLink, reviewLink, summarise, toMarkdown, toReport, verify } from '../../../src/lib/index.ts';
import { rowsShownIn } from '../../../src/lib/review/blocks.ts';
import { linesOf } from '../../../src/lib/review/line-runs.ts';
import { reviewOf } from '../../../src/lib/review/review.ts';
import { diffRows } from '../../../src/lib/review/rows.ts';
import { readSource } from '../../../src/lib/review/source.ts';
import { hostOfRemote } from '../../../src/node/review/forge.ts';
import { reviewPage } from '../../../src/views/review-page.tsx';
import { changeOf, runOf, testCheck } from '../../support/change.ts';
import { runs } from '../../support/runs.ts';
import { sourceLinks } from '../../support/source-link.ts';

async function reviewed({ store, project, base } = changeOf(), folders = [base]) {
  const verification = await verify({ inputs: [store], subject: project });
  const review = reviewOf(await readSource(verification, { folders }));
  return { verification, review, summary: summarise(verification) };
}
const bodiesOf = ({ files }) => files.map(({ body }) => body.kind);
const textsOf = ({ body }) => rowsShownIn(body.blocks).map(({ kind, parts }) => `${kind} ${parts.join('|')}`);

describe('the summary', () => {
  test('has the reason, the counts and who judged, and an ordinary fix has no warning', async () => {
    const { lines, facts, warnings, headline, caveat } = (await reviewed()).summary;
    expect([headline, caveat, warnings]).toEqual(['PASS', undefined, []]);
    expect(lines).toMatchObject([
      { note: 'It says so.', references: [{ location: { path: 'src/greet.js', firstLine: 2 } }] },
      { label: 'npm test', text: '22 tests pass (21 before)', note: expect.stringContaining('without the change') },
    ]);
    expect(facts).toContain('judged by "codex" (model "some-model")');
  });

  test('says that tests were not counted, and that no model is known', async () => {
    const validators = [{ context_id: 'v', program: 'sh stub.sh', model: null }];
    const { summary } = await reviewed(
      changeOf({ facts: { checks: [testCheck(runOf(null), runOf(null))], validators } }),
    );
    expect(summary.lines[1].text).toBe('exited 0 · tests were not counted: have the runner write a report to {report}');
    expect(summary.facts).toContain('judged by "sh stub.sh" (no model known)');
  });

  test('with only the project lacking, has the verdict’s word and is not green', async () => {
    const { store, entries } = changeOf();
    expect(summarise(await verify({ inputs: [store] }))).toMatchObject({
      ...{ status: 'INCOMPLETE', headline: 'PASS', caveat: 'not compared with your files', tone: 'open', exitCode: 3 },
    });
    const withoutFacts = memoryFolder('evidence', entries.slice(0, -1));
    const otherProject = memoryFolder('other', [{ path: 'a', content: '' }]);
    for (const inputs of [[withoutFacts], [store, otherProject]])
      expect(summarise(await verify({ inputs })).headline).toBe('INCOMPLETE');
  });

  test('keeps whole the lines that a finding asks to add to the intent', async () => {
    const lines = ['## Tests that may change', '', ...Array.from({ length: 50 }, (_, n) => `- \`test/file-${n}.js\``)];
    const findings = [
      { id: 'tests.test', summary: `Add these: \n\n${lines.join('\n')}`, evidence_refs: ['check:test'] },
    ];
    const { verification } = await reviewed(changeOf({ fields: { verdict: 'FAIL', findings } }));
    expect(toMarkdown(verification)).toContain(['```text', ...lines, '```'].join('\n  '));
  });

  test('in Markdown, links references to the forge and decisions to the site', async () => {
    const change = changeOf({ reason: 'As ADR-17 says, and ADR-99.' });
    const index = [{ id: 'ADR-0017', title: 'Loop', force: 'in-force', status: 'In force', clauses: [] }];
    const forge = { kind: 'github', url: 'https://github.com/a/b', commit: 'c0ffee' } as const;
    const markdown = toMarkdown(
      (await reviewed(change)).verification,
      'https://site.example/',
      undefined,
      forge,
      index,
    );
    expect(markdown).toContain('[`src/greet.js:2`](https://github.com/a/b/blob/c0ffee/src/greet.js?plain=1#L2)');
    expect(markdown).toContain('As [ADR-0017](https://site.example/adr/0017/) says, and ADR-99.');
    expect(toMarkdown(await verify({ inputs: [change.store] }), undefined, undefined, forge)).not.toContain('github');
  });

  test('in Markdown, gives a link that GitHub would not render as text to copy', async () => {
    const link = `https://site.example/verify/#files=1.${'a'.repeat(11_000)}`;
    expect(toMarkdown((await reviewed()).verification, undefined, link)).toMatch(
      /more than GitHub renders.*\n\n```text\nhttps/,
    );
  });
});

describe('warnings', () => {
  const codesOf = async (request) => toReport(await verify(request)).warnings.map(({ code }) => code);

  test.each([
    ['the same', '# Greet\n\n- AC-1: It greets.\n', []],
    ['saved with CRLF', '# Greet\r\n\r\n- AC-1: It greets.\r\n', []],
    ['edited', '# Greet\n', ['intent-edited']],
  ])('the project’s intent is %s', async (_, text, codes) => {
    const { store, project } = changeOf({
      after: { 'docs/task.md': text },
      before: {},
      cites: ['git-intent:docs/task.md'],
    });
    expect(await codesOf({ inputs: [store], subject: project })).toEqual(codes);
  });

  test('a PASS of an earlier release that cites no check warns, and one of another tool does not', async () => {
    const citing = (reference) => ({ inputs: [changeOf({ fields: { evidence_refs: [reference] } }).store] });
    expect(await codesOf(citing(`git-base:${'a'.repeat(40)}`))).toEqual(['no-check']);
    expect(await codesOf(citing('test:all'))).toEqual([]);
  });

  test('travel in a link, and come first in Markdown', async () => {
    const { verification } = await reviewed(changeOf({ facts: { place: 'in-place' } }));
    expect(await codesOf(await openLink(await reviewLink(verification, 'https://a.example')))).toEqual(['in-place']);
    expect(toMarkdown(verification)).toMatch(/^### PASS: Greet\n\n> ⚠ \*\*Warning:\*\* The checks ran/);
  });
});

describe('the diff', () => {
  test('gives back both texts, whatever they are', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b b', ' ', '😀', '\n', '\n', '\r\n') });
    const check = (before: string, after: string) => {
      const rows = diffRows(before, after, Infinity) ?? [];
      const side = (other: string) => rows.filter(({ kind }) => kind !== other).map(({ parts }) => parts.join(''));
      const bare = (whole: string) => linesOf(whole).map((line) => line.replace(/\r?\n$/, ''));
      expect([side('added'), side('removed')]).toEqual([bare(before), bare(after)]);
      expect(rows.some(({ kind }) => kind !== 'same')).toBe(before !== after);
    };
    fc.assert(fc.property(text, text, check), runs(200));
  });

  test('marks the words and the line endings that changed', async () => {
    expect(textsOf((await reviewed()).review.files[0])).toEqual([
      'same one',
      'removed go |away',
      'added go |well',
      'same three',
    ]);
    expect(diffRows('a\nb\n', 'a\r\nb', 9)?.map(({ note }) => note)).toEqual([
      undefined,
      undefined,
      'CRLF',
      'no newline',
    ]);
  });

  test('folds what is far from a change, but not a cited line', async () => {
    const lines = 'line\n'.repeat(40);
    const change = changeOf({ before: { f: lines }, after: { f: `${lines}new\n` }, references: ['f:10'] });
    const { blocks } = (await reviewed(change)).review.files[0].body as any;
    expect(blocks.map(({ kind, rows }) => `${kind} ${rows.length}`)).toEqual([
      'folded 6',
      'shown 7',
      'folded 24',
      'shown 4',
    ]);
  });

  test('with the project alone, there are only the cited lines', async () => {
    const { review } = await reviewed(changeOf(), []);
    expect(bodiesOf(review)).toEqual(['no-before']);
    expect([...review.excerpts.values()]).toMatchObject([{ rows: [{ after: 2, parts: ['go well'] }] }]);
  });

  test('a project’s file that has other bytes is not shown', async () => {
    const project = memoryFolder('project', [{ path: 'src/greet.js', content: 'one\ngo wrong\n' }]);
    const { review } = await reviewed({ ...changeOf(), project });
    expect([bodiesOf(review), review.excerpts.size, review.differsFromSubject]).toEqual([['absent'], 0, true]);
  });

  test('a cited file that no manifest lists is not read from the project unless that is asked for', async () => {
    const { store } = changeOf({ references: ['.env:1'] });
    const subject = memoryFolder('project', [{ path: '.env', content: 'KEY=1\n' }]);
    expect((await readSource(await verify({ inputs: [store], subject }))).cited.size).toBe(0);
  });

  test('says what it leaves out', async () => {
    const many = Object.fromEntries(Array.from({ length: 302 }, (_, n) => [`z${n}`, `${n}\n`]));
    const after = { a: new Uint8Array([0]), b: 'x'.repeat(2 ** 20 + 1), c: 'x\n'.repeat(5001), ...many };
    const { review } = await reviewed(changeOf({ before: {}, after }));
    expect([...bodiesOf(review).slice(0, 4), review.restCount]).toEqual(['binary', 'too-large', 'too-long', 'diff', 5]);
  });
});

describe('a link with source', () => {
  async function opened(fragment: string) {
    const verification = await verify(await openLink(fragment));
    return [verification.outcome, verification.subject, ...bodiesOf(reviewOf(await readSource(verification)))];
  }

  test('shows the diff and is never the subject, and an altered file in it is not shown', async () => {
    const { whole, altered } = await sourceLinks();
    expect(await opened(whole)).toEqual(['incomplete', undefined, 'diff']);
    expect(await opened(altered)).toEqual(['incomplete', undefined, 'altered']);
  });

  test('is made only on request, and names the files that do not fit', async () => {
    expect(await opened(await reviewLink((await reviewed()).verification, 'https://a.example'))).toContain('absent');
    const { link } = await sourceLinks(
      changeOf({ before: {}, after: { big: randomBytes(60_000).toString('hex'), small: 'a' } }),
    );
    expect(link.source).toEqual({ held: 1, leftOut: ['big'] });
  });
});

test('the page keeps a file’s text as text, and each reference leads to a line of it', async () => {
  const hostile = '</style><script>alert(1)</script><img src=a>\u202e';
  const change = changeOf({
    after: { 'src/greet.js': `one\n${hostile}\n` },
    reason: hostile,
    intent: `# ${hostile}\n\n- AC-1: a\n`,
  });
  const { verification, review } = await reviewed(change);
  const html = reviewPage(verification, review);
  const { document } = parseHTML(html);
  expect(html).not.toMatch(/<script|<img|<link|\u202e|onclick/i);
  const targets = [...document.querySelectorAll('a')].map((link) => document.querySelector(link.getAttribute('href')));
  expect(targets.map((row) => row.textContent)).toEqual([hostile.replace('\u202e', '\\u{202e}')]);
});

test.each([
  ['git@github.com:acme/slug.git', 'https://github.com/acme/slug'],
  ['https://user:secret@gitlab.com/acme/group/slug.git', 'https://gitlab.com/acme/group/slug'],
  ['ssh://git@codeberg.org:22/acme/slug', 'https://codeberg.org/acme/slug'],
  ['https://git.example.org/acme/slug', undefined],
])('the remote %s is at %s', (remote, url) => expect(hostOfRemote(remote)?.url).toBe(url));
