export { looksLikeSigners, parseAllowedSigners, type AllowedSigner } from './allowed-signers.ts';
export { looksLikeSignature, SIGNATURE_BYTES, SIGNATURE_NAMESPACE } from './envelope.ts';
export { findSigner } from './find-signer.ts';
export { verifySignature, type SigningKey } from './verify.ts';
