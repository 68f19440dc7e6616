export { looksLikeSigners, parseAllowedSigners, type AllowedSigner, findSigner } from './allowed-signers.ts';
export {
  looksLikeSignature,
  SIGNATURE_BYTES,
  SIGNATURE_NAMESPACE,
  verifySignature,
  type SigningKey,
} from './verify.ts';
