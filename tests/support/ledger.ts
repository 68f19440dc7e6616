// Ledger lines, hashed without the product's own code.
import { sha256 } from './on-disk.ts';

export const edgeOf = (from_id, to_id, fields = {}) => ({
  from_id,
  from_type: 'decision',
  to_id,
  to_type: 'artifact',
  relation: 'wasGeneratedBy',
  trust_tier: 'authored',
  ts: '2026-10-01T09:00:00Z',
  ...fields,
});

const ORDER = `schema_version from_id from_type to_id to_type relation evidence_ref bead_id merge_sha trust_tier ts
reviewer_family degraded rounds duration_s tokens_est evidence_path prev_hash payload_hash hash`.split(/\s/);
const ESCAPES = { '<': '\\u003c', '>': '\\u003e', '&': '\\u0026', '\u2028': '\\u2028', '\u2029': '\\u2029' };
const marshal = (value) => JSON.stringify(value, ORDER).replace(/[<>&\u2028\u2029]/g, (sign) => ESCAPES[sign]);

export function* ledgerLines(edges) {
  let prev_hash = '';
  for (const { bead_id, merge_sha, ...edge } of edges) {
    const payload = { schema_version: 'agentops-sdlc-provenance.v1', ...edge };
    const payload_hash = sha256(marshal(payload));
    const hash = sha256(`${payload_hash}\n${prev_hash}`);
    yield `${marshal({ ...payload, bead_id, merge_sha, prev_hash, payload_hash, hash })}\n`;
    prev_hash = hash;
  }
}

export const ledgerOf = (edges) => [...ledgerLines(edges)].join('');
