import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { isArtefact, readEvidence } from '../../../src/lib/contracts/reading.ts';
import { utf8 } from '../../../src/lib/encoding/bytes.ts';
import { webHasher } from '../../../src/lib/encoding/sha256.ts';
import { pathFault } from '../../../src/lib/paths.ts';
import { jsonSchemaOf } from '../../../src/site/contracts/json-schemas.ts';
import * as project from '../../../src/site/examples/project.ts';
import { mutationsOf, stringsOver } from './mutations.ts';

const compile = (format) => addFormats(new Ajv({ strict: true, allowUnionTypes: true })).compile(jsonSchemaOf(format));

/** What each contract's page lists as beyond a schema. */
function isBeyondSchemas({ rule, pointer }, document) {
  if (['verdict.digest', 'manifest.digest', 'manifest.order'].includes(rule)) return true;
  if (rule === 'verdict.pass.identities')
    return ![document.author_context_id, document.validator_context_id].includes(null);
  const entry = document.entries?.[/^\/entries\/(\d+)/.exec(pointer)?.[1]];
  if (rule === 'manifest.scope') return entry.kind !== 'deletion' || 'base_manifest_digest' in document;
  return rule === 'manifest.paths' && entry !== undefined && !pathFault(entry.path);
}

async function engineRefusals(document, kind) {
  const reading = await readEvidence(utf8(JSON.stringify(document)), webHasher);
  if (!isArtefact(reading) || reading.kind !== kind) return ['another format'];
  const failures = reading.checks.filter((check) => check.status !== 'ok' && !isBeyondSchemas(check, document));
  return failures.map((check) => check.rule);
}

const link = { path: 'test/z', kind: 'symlink', executable: true, digest: project.receiptDigest };
const fullManifest = {
  ...project.manifestWithBase,
  entries: [...project.manifestWithBase.entries, link],
  git_metadata: { commit: 'abc', branch: null },
};
const passRules = ['identities', 'freshness', 'criteria', 'evidence', 'checked', 'not-checked'];

const CASES = [
  {
    format: 'verdict.v2',
    kind: 'verdict',
    seeds: [project.verdict, project.failedVerdict, { ...project.failedVerdict, verdict: 'NOT_PROVEN' }],
    rules: ['verdict.shape', 'verdict.timestamp', ...passRules.map((name) => `verdict.pass.${name}`)],
  },
  {
    format: 'subject-manifest.v1',
    kind: 'manifest',
    seeds: [project.manifest, fullManifest],
    rules: ['manifest.shape', 'manifest.paths', 'manifest.scope'],
  },
  { format: 'rpi-report.v1', kind: 'report', seeds: [project.report], rules: ['report.shape'] },
  { format: 'ao-evidence-check.v1', kind: 'receipt', seeds: [project.receipt], rules: ['receipt.shape'] },
];

describe.each(CASES)('$format', ({ format, kind, seeds, rules }) => {
  const validate = compile(format);

  test('is draft 2020-12, and accepts the examples', () => {
    expect(jsonSchemaOf(format).$schema).toBe('https://json-schema.org/draft/2020-12/schema');
    expect(seeds.filter((seed) => !validate(seed))).toEqual([]);
  });

  test('agrees with the engine on every mutation', async () => {
    const disagreements = [];
    const decisive = new Set();
    let accepted = 0;
    for (const { change, document } of seeds.flatMap((seed) => [...mutationsOf(seed)])) {
      const refusals = new Set(await engineRefusals(document, kind));
      if (validate(document) !== (refusals.size === 0)) disagreements.push({ change, engine: [...refusals] });
      if (refusals.size === 0) accepted++;
      if (refusals.size === 1) decisive.add([...refusals][0]);
    }
    expect(disagreements).toEqual([]);
    // Each rule was the only fault of some document, so the schema cannot lack it.
    expect([...decisive].sort()).toEqual(['another format', ...rules].sort());
    expect(accepted).toBeGreaterThan(100);
  });
});

test('the path pattern accepts exactly the normal paths', () => {
  const validate = compile('subject-manifest.v1');
  const disagrees = (path) => validate({ ...project.manifest, exclusions: [path] }) === Boolean(pathFault(path));
  expect(stringsOver(['a', '.', '/', '\\', '\0', '\n', '😀'], 5).filter(disagrees)).toEqual([]);
});

test('a PASS by its own author is beyond the schema, as the page says', async () => {
  const document = { ...project.verdict, validator_context_id: project.verdict.author_context_id };
  const { checks } = await readEvidence(utf8(JSON.stringify(document)), webHasher);
  expect(compile('verdict.v2')(document)).toBe(true);
  expect(checks).toContainEqual(expect.objectContaining({ rule: 'verdict.pass.identities', status: 'failed' }));
});
