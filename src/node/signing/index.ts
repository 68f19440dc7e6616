export { checkSigningKey } from './check-key.ts';
export { signVerdict, type VerdictSignature } from './sign.ts';
