import { sha256 } from './files.ts';

type Node = [id: string, type: string];

/** The lines of a provenance ledger, hashed without the engine. The texts must be plain ASCII. */
export function ledgerLines(edges: [from: Node, relation: string, to: Node][]): string[] {
  let previous = '';
  return edges.map(([[from_id, from_type], relation, [to_id, to_type]], index) => {
    const ends = { from_id, from_type, to_id, to_type };
    const ts = `2026-09-09T12:0${index}:00Z`;
    const payload = { schema_version: 'agentops-sdlc-provenance.v1', ...ends, relation, trust_tier: 'authored', ts };
    const payload_hash = sha256(JSON.stringify(payload));
    const record = { ...payload, prev_hash: previous, payload_hash, hash: sha256(`${payload_hash}\n${previous}`) };
    previous = record.hash;
    return `${JSON.stringify(record)}\n`;
  });
}

export const LEDGER = ledgerLines([
  [['use-slugs', 'decision'], 'wasGeneratedBy', ['src/slug.js', 'artifact']],
  [['keep-accents', 'decision'], 'wasGeneratedBy', ['src/slug.js', 'artifact']],
  [['src/slug.js', 'artifact'], 'wasGeneratedBy', ['test/slug.test.js', 'artifact']],
]);
