import { RULE_IDS } from '../../lib/rules.ts';
import type { Suite } from './format.ts';
import { jsonVectors } from './vectors/json.ts';
import { verdictDigestVectors } from './vectors/verdict-digest.ts';
import { verdictPassVectors } from './vectors/verdict-pass.ts';
import { verdictShapeVectors } from './vectors/verdict-shape.ts';

const vectors = [jsonVectors, verdictShapeVectors, verdictDigestVectors, verdictPassVectors].flat();

export const SUITE: Suite = { format: 'ao-evidence-conformance', version: 1, rules: RULE_IDS, vectors };
