import * as z from 'zod';
import { DIGEST } from '../encoding/sha256.ts';
import { TIMESTAMP } from './timestamp.ts';

// Compiling a schema needs eval, which the site's content security policy forbids.
z.config({ jitless: true });

export const digest = z.string().regex(DIGEST, 'a digest of 64 lowercase hex digits');
export const time = z.string().regex(TIMESTAMP, 'a time such as 2026-09-09T12:00:00Z');
export const nonEmpty = z.string().min(1, 'a string that is not empty');

export const RESULTS = ['PASS', 'FAIL', 'NOT_PROVEN'] as const;
export type Result = (typeof RESULTS)[number];

/** Matches unless the text is all white space as Go counts it, which differs from JavaScript at U+0085 and U+FEFF. */
export const NOT_BLANK = /[^\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;
