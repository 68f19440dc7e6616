// No changed byte is hidden or misstated without a word.
import { parseHTML } from 'linkedom';
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { utf8 } from '../../../src/lib/encoding/bytes.ts';
import { openLink, verify } from '../../../src/lib/index.ts';
import { applyPatch, patchTo } from '../../../src/lib/review/patch.ts';
import { reviewOf } from '../../../src/lib/review/review.ts';
import { readSource } from '../../../src/lib/review/source.ts';
import { gatePullRequest } from '../../../src/node/index.ts';
import { sourceAround } from '../../../src/node/review/git-source.ts';
import { reviewPage } from '../../../src/views/review-page.tsx';
import { changeOf, factsOn, linesLike, noise } from '../../support/change.ts';
import { writeFiles } from '../../support/repository.ts';
import { sourceLinks } from '../../support/source-link.ts';
import { makeProject } from '../../support/workflow.ts';

function pageOf(verification, source) {
  const review = reviewOf(source);
  const { document } = parseHTML(reviewPage(verification, review));
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  return { review, texts, heads: texts('.change .file-head').map((text) => text.replace(/\s+/g, ' ').trim()) };
}

async function shown(before, after, more = {}) {
  const { store, base, project } = changeOf({ before, after, references: ['check:test'], ...more });
  const verification = await verify({ inputs: [store], subject: project });
  return pageOf(verification, await readSource(verification, { folders: [base] }));
}

describe('a long line', () => {
  const filler = 'item, '.repeat(600);

  test('shows each of its edits, however far apart', async () => {
    const line = (word) => ({ f: `${[filler, filler, filler, ''].join(`${word} `).trim()}\n` });
    const { texts } = await shown(line('false'), line('true'));
    expect(texts('mark')).toEqual([...Array(3).fill('false'), ...Array(3).fill('true')]);
    expect(texts('ins small')).toEqual(Array(3).fill(expect.stringMatching(/^3,40\d unchanged characters left out/)));
  });

  test('shows one letter that changed in a long word', async () => {
    const word = noise('word', 1000).replaceAll('\n', '');
    expect((await shown({ f: `${word}x${word}\n` }, { f: `${word}y${word}\n` })).texts('mark')).toEqual(['x', 'y']);
  });

  test('that is new is shown whole, or says how much is left out', async () => {
    const { texts } = await shown({}, { a: `${filler}\n`, b: `${filler.repeat(10)}\n` });
    expect(texts('ins')[0]).toBe(filler);
    expect(texts('ins small')).toEqual(['26,000 characters left out']);
  });

  test('that is cited, with no earlier side at hand, is not called unchanged', async () => {
    const after = { f: `${filler}EDIT${filler}\n` };
    const { store, project } = changeOf({ before: { f: `${filler}${filler}\n` }, after, references: ['f:1'] });
    const verification = await verify({ inputs: [store], subject: project });
    expect(pageOf(verification, await readSource(verification)).texts('.excerpt .row')).toEqual([
      after.f.trimEnd() + ' ',
    ]);
  });
});

test.each([
  ['a\n', 'a\r\n', 'CRLF'],
  ['a\n', 'a', 'no newline'],
  ['\ta\n', '    a\n', 'white space'],
  ['a\n', 'a \n', 'white space'],
  ['a\n', '\ufeffa\n', '\\u{feff}'],
  ['a b\n', 'a\u00a0b\n', '\\u{a0}'],
  ['ab\n', 'a\u200db\n', '\\u{200d}'],
  ['a\n', 'a\u3164\n', '\\u{3164}'],
  ['a\n', 'a\u202e\n', '\\u{202e}'],
  ['a\n', 'a\u{e0041}\n', '\\u{e0041}'],
  ['ab\n', 'a\rb\n', '\\u{d}'],
])('the edit from %j to %j is named', async (before, after, word) => {
  expect((await shown({ 'f.js': before }, { 'f.js': after })).texts('ins small, ins kbd')).toContain(word);
});

test('a file whose lines cannot be matched says so, and no total is made up', async () => {
  const lines = linesLike(2000, (n) => `line ${n}`).split(/^/m);
  const { texts } = await shown({ f: lines.join('') }, { f: lines.toReversed().join(''), g: 'new\n' });
  expect([texts('.why'), texts('h2 .counts')]).toEqual([['Not shown: too many of its lines changed.'], []]);
});

test('a move of more files than are read is one rename for each', async () => {
  const files = (folder) => Object.fromEntries(Array.from({ length: 310 }, (_, n) => [`${folder}/${n}`, `${n}\n`]));
  const { heads } = await shown(files('old'), files('new'));
  expect(heads.filter((head) => /^old\/(\d+) → new\/\1 renamed$/.test(head))).toHaveLength(310);
});

test('neither new nor moved tests crowd out a rewritten one', async () => {
  const many = (name) => Array.from({ length: 300 }, (_, n) => [`${name}${n}.test.js`, `${name[0]}${n}\n`]);
  const before = Object.fromEntries([...many('moved/a'), ['z.test.js', 'strict();\n']]);
  const after = Object.fromEntries([...many('moved/b'), ...many('new'), ['z.test.js', 'loose();\n']]);
  const { texts } = await shown(before, after, factsOn(before, after));
  expect(texts('.changed-tests :is(.row, p)')).toEqual(['strict();', 'loose();', 'And 300 more test files, below.']);
});

test('the result has the rewritten lines of existing tests, and a test that left the tests', async () => {
  const kept = linesLike(9, (n) => `keep(${n});`);
  const before = { 'a.test.js': `equal(a, 1);\nequal(b, 2);\n${kept}`, 'b.test.js': 'b();\n', 'c.test.js': 'c();\n' };
  const after = { 'a.test.js': `ok(true);\n${kept}real();\n`, 'b.off': 'b();\n', 'c.test.js': 'c();\nmore();\n' };
  const { texts } = await shown(before, after, factsOn(before, after));
  expect(texts('.summary .changed-tests .name')).toEqual(['a.test.js', 'b.test.js → b.off']);
  expect(texts('.summary .changed-tests .row')).toEqual(['equal(a, 1);', 'equal(b, 2);', 'ok(true);']);
});

test('many rewritten lines take turns with what replaced them', async () => {
  const [before, after] = [
    { 'a.test.js': linesLike(60, (n) => `equal(${n});`) },
    { 'a.test.js': 'ok(true);\n'.repeat(60) },
  ];
  const { texts } = await shown(before, after, factsOn(before, after));
  expect([texts('.changed-tests del'), texts('.changed-tests ins')].map(({ length }) => length)).toEqual([12, 12]);
});

test('one long cited file leaves the short ones open', async () => {
  const files = (word) => ({ long: linesLike(2000, (n) => `${word} ${n}`), short: `${word}\n` });
  const { review } = await shown(files('a'), files('b'), { references: ['long:1'] });
  expect(review.files.map(({ isOpen }) => isOpen)).toEqual([true, true]);
});

describe('colours', () => {
  test('follow a comment that starts above the rows shown, and leave the text as it is', async () => {
    const file = (word) => ({
      'f.mjs': `/*\n${'text\n'.repeat(20)}*/ const ${word} = '<b>😀';\n`,
      'g.py': `${word}😀`,
    });
    const { texts } = await shown(file('a'), file('b'));
    expect(texts('ins')).toEqual(["*/ const b = '<b>😀';", 'b😀no newline']);
    expect(['comment', 'keyword', 'string'].map((type) => texts(`ins .${type}`).join(''))).toEqual([
      '*/',
      'const',
      "'<b>😀'",
    ]);
  });

  test('are not loaded without source', async () => {
    expect((await readSource(await verify({ inputs: [changeOf().store] }))).highlighter).toBeUndefined();
  });
});

describe('a link that is short of room', () => {
  async function opened(before, after, more = {}) {
    const { link, whole } = await sourceLinks(changeOf({ before, after, ...more }));
    const verification = await verify(await openLink(whole));
    return { link, ...pageOf(verification, await readSource(verification)) };
  }

  test('takes cited files and tests first, goes on past one that is too large, and says what it left out', async () => {
    const small = Array.from({ length: 28 }, (_, n) => [`small${n}`, noise(`${n}`, 50)]);
    const after = {
      ...Object.fromEntries(small),
      cited: noise('cited', 400),
      huge: noise('huge', 2000),
      'a.test.js': noise('test', 400),
    };
    const { link, texts } = await opened({}, after, { references: ['cited:1', 'huge:1'], ...factsOn({}, after) });
    const { leftOut } = link.source;
    expect(leftOut.filter((path) => !path.startsWith('small'))).toEqual(['huge']);
    expect(leftOut.length).toBeLessThan(28);
    expect(texts('.why')).toEqual(leftOut.map(() => expect.stringContaining('left out of the link')));
    expect(texts('main')[0]).not.toContain('link --files');
  });

  test('holds a large file once', async () => {
    const lock = noise('lock', 1000);
    const { link, heads } = await opened({ lock: `1\n${lock}1` }, { lock: `2\n${lock}2` }, { references: ['lock:1'] });
    expect([link.source.leftOut, heads]).toEqual([[], ['lock +2 −2']]);
  });

  test('a patch gives back the bytes, and one that is damaged gives nothing', () => {
    const [wanted, text] = ['\ufeff😀\r\nkept\nend', 'kept\n😀\n'];
    const textWith = (digest) => (digest === 'd' ? text : undefined);
    expect(applyPatch(patchTo(wanted, text, 'd'), textWith)).toEqual(utf8(wanted));
    for (const patch of ['{', '{"from":"d","steps":[{}]}']) expect(applyPatch(utf8(patch), textWith)).toBeUndefined();
  });
});

describe('the gate’s page', () => {
  async function gatePage(top) {
    const { verification } = await gatePullRequest({ cwd: top });
    return pageOf(verification, await sourceAround(top, verification));
  }

  test('has Git’s counts and renames', async () => {
    const prose = (seed) =>
      linesLike(90, (n) =>
        n % 9 === 4
          ? ''
          : createHash('md5')
              .update(seed + n)
              .digest('hex'),
      );
    const files = { third: linesLike(2000, (n) => `${n}`), prose: prose('a'), edited: noise('e', 80), moved: 'm\n' };
    const { top, sh } = makeProject({ files });
    writeFiles(top, { third: linesLike(2000, (n) => (n % 3 === 2 ? `${n}!` : `${n}`)), prose: prose('b') });
    sh('mv edited edited2; echo more >> edited2; mv moved moved2; chmod +x check.sh; git add -A; git commit -qm Edit');
    const { review, heads } = await gatePage(top);
    const lines = review.files.map(
      ({ added, removed, from, path }) => `${added}\t${removed}\t${from ? `${from} => ` : ''}${path}\n`,
    );
    expect(lines.join('')).toBe(sh('git diff --numstat main'));
    expect(heads).toContain('check.sh now executable not judged');
  });

  test('marks what came after the PASS, and quotes the lines that were judged', async () => {
    const { top, sh, validate } = makeProject({ files: { 'src/other': 'a\n' }, settings: { exempt: ['*.md'] } });
    sh('echo 2 > src/count; echo b > src/other');
    await validate();
    sh('git add -A; git commit -qm Count');
    expect((await gatePage(top)).texts('.tag.open')).toEqual([]);

    sh('echo 22 > src/count; echo x > src/late; echo x > notes.md; git add -A; git commit -qm More');
    sh(`git update-index --add --cacheinfo 160000,${'1'.repeat(40)},lib; git commit -qm Submodule`);
    const { heads, texts } = await gatePage(top);
    expect(heads).toEqual([
      'lib newa submodule not judged +1',
      'src/count not judged +1 −1',
      'src/late new not judged +1',
      'src/other +1 −1',
      expect.stringMatching(/^\.evidence\/.* newexempt$/),
      'notes.md newexempt +1',
    ]);
    expect(texts('.excerpt .row')).toEqual(['2', '2']);
  });
});
