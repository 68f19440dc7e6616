import { failed, ok, type Check } from '../rules/check.ts';
import type { JsonObject } from '../encoding/json-object.ts';
import { canonicalDigest, DIGEST, type Hasher } from '../encoding/sha256.ts';

/** How a format holds its own digest. */
export interface Seal<Field extends string = string> {
  rule: 'verdict.digest' | 'manifest.digest';
  field: Field;
  /** Fields that the digest leaves out, besides itself. */
  outside: readonly string[];
}

function sealedPart(value: object, { field, outside }: Seal): JsonObject {
  return Object.fromEntries(Object.entries(value).filter(([key]) => key !== field && !outside.includes(key)));
}

export async function withSeal<Body extends object, Field extends string>(
  body: Body,
  seal: Seal<Field>,
  hasher?: Hasher,
): Promise<Body & Record<Field, string>> {
  const digest = await canonicalDigest(sealedPart(body, seal), hasher);
  return { ...body, ...({ [seal.field]: digest } as Record<Field, string>) };
}

export interface SealState {
  /** The digest that the file states, whether or not it holds. */
  stated?: string;
  /** The same, only where it was recomputed and holds. Nothing else may be used for pairing. */
  digest?: string;
  checks: Check[];
}

/** With no well-formed digest or no known canonical form there is nothing to compare, and the shape rule has failed. */
export async function checkSeal(value: JsonObject, seal: Seal, hasher: Hasher, lossy = false): Promise<SealState> {
  const stated = value[seal.field];
  if (typeof stated !== 'string' || !DIGEST.test(stated)) return { checks: [] };
  if (lossy) return { stated, checks: [] };
  const found = await canonicalDigest(sealedPart(value, seal), hasher);
  if (found === stated) {
    return { stated, digest: stated, checks: [ok(seal.rule, 'The content has the digest that the file states.')] };
  }
  const message = 'The content does not have the digest that the file states: one of them was edited.';
  return { stated, checks: [failed(seal.rule, message, { pointer: `/${seal.field}`, expected: stated, found })] };
}
