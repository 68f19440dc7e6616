export { looksLikeSigners, parseAllowedSigners, type AllowedSigner } from './allowed-signers.ts';
export { looksLikeSignature, SIGNATURE_BYTES, SIGNATURE_NAMESPACE } from './verify.ts';
export { findSigner } from './allowed-signers.ts';
export { verifySignature, type SigningKey } from './verify.ts';
