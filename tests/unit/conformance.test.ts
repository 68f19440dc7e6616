import { afterEach, describe, expect, test, vi } from 'vitest';
import { CAUSES } from '../../src/lib/rules/causes.ts';
import { RULE_IDS, RULES } from '../../src/lib/rules/table.ts';
import { GET as getSuite } from '../../src/pages/conformance/suite.json.ts';
import { GET as getVector, getStaticPaths } from '../../src/pages/conformance/vectors/[id].json.ts';
import { runVector } from '../../src/site/conformance/run.ts';

const published = await (await getSuite()).text();
const { vectors, ...header } = JSON.parse(published);
const vectorWith = (id) => vectors.find((vector) => vector.id === id);

afterEach(() => {
  vi.useRealTimers();
  vi.resetModules();
});

describe('the engine conforms', () => {
  for (const vector of vectors) test(vector.id, async () => expect(await runVector(vector)).toEqual([]));
});

describe('the published suite', () => {
  test('names its format, version and rules', () => {
    expect(header).toEqual({
      format: 'ao-evidence-conformance',
      version: 1,
      rules: RULE_IDS.filter((id) => !id.startsWith('gate.')),
    });
  });

  test('serves each vector alone as it is in the download', async () => {
    const served = getStaticPaths().map(async ({ params, props }) => [params.id, await getVector({ props }).json()]);
    expect(await Promise.all(served)).toEqual(vectors.map((vector) => [vector.id, vector]));
  });

  test('is the same when built on another day', async () => {
    vi.useFakeTimers({ now: new Date('2040-01-01T00:00:00Z'), toFake: ['Date'] });
    const { GET } = await import('../../src/pages/conformance/suite.json.ts');
    expect((await GET().text()) === published).toBe(true);
  });

  test('shows every cause', () => {
    expect(new Set(vectors.flatMap(({ must }) => must.cause ?? []))).toEqual(new Set(Object.keys(CAUSES)));
  });

  test('holds no lone surrogate, which other languages could not read', () => {
    const broken = [];
    JSON.parse(published, (_key, value) => typeof value === 'string' && !value.isWellFormed() && broken.push(value));
    expect(broken).toEqual([]);
  });

  test('gives each input of a vector its own name, and each choice an input', () => {
    for (const { id, inputs, subject, intent } of vectors) {
      const names = inputs.map(({ name }) => name);
      expect(new Set(names).size, id).toBe(names.length);
      expect(names, id).toEqual(expect.arrayContaining([subject, intent].filter(Boolean)));
    }
  });
});

describe('the runner', () => {
  test.each([
    ['subject-content-to-crlf', 'outcome', 'consistent', 'inconsistent'],
    ['subject-content-to-crlf', 'status', 'ok', 'failed'],
    ['verdict-address-plain-name', 'status', 'ok', 'none'],
    ['subject-content-to-crlf', 'failed', [], 'subject.content'],
    ['subject-missing-case-and-edit', 'failed', ['subject.missing'], 'subject.extra, subject.missing'],
    ['subject-content-to-crlf', 'cause', 'bom', 'line-endings'],
    ['subject-content-to-crlf', 'cause', undefined, 'line-endings'],
    ['subject-content-edited', 'cause', 'bom', 'none'],
    ['subject-content-swapped', 'paths', ['src/greet.js'], 'src/greet.js, src/index.js'],
    ['verdict-shape-null-item', 'pointer', '/checked', '/checked/1'],
    ['json-syntax-comment', 'line', 1, '2'],
    ['chain-verdict-fail', 'verdicts', ['PASS'], 'FAIL'],
  ])('on %s notices a wrong %s of %j', async (id, field, wrong, actual) => {
    const vector = vectorWith(id);
    expect(await runVector({ ...vector, must: { ...vector.must, [field]: wrong } })).toMatchObject([{ field, actual }]);
  });

  test('counts a vector that it cannot run as a mismatch', async () => {
    expect(await runVector({ ...vectors[0], inputs: null })).toMatchObject([{ field: 'error' }]);
  });
});

describe('the suite is complete', () => {
  // An `input.*` rule reports nothing while it holds, and a rule that never fails is `unchecked` where it does not.
  test.each(header.rules)('%s has a vector that holds and one that does not', (rule) => {
    const { category, neverFails } = RULES[rule];
    const statuses = vectors.filter((vector) => vector.rule === rule).map(({ must }) => must.status);
    expect(statuses).toContain(category === 'input' ? 'none' : 'ok');
    expect(statuses).toContain(neverFails ? 'unchecked' : 'failed');
  });

  test('ids are unique, and are lowercase words joined by hyphens', () => {
    const ids = vectors.map(({ id }) => id);
    expect(ids.filter((id, at) => ids.indexOf(id) < at || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(id))).toEqual([]);
  });
});
