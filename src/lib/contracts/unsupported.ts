import { unchecked, type Check } from '../rules/check.ts';
import type { JsonObject } from '../encoding/json-object.ts';
import { quote } from '../wording.ts';

const ABANDONED = ['verdict.v3', 'subject-manifest.v2', 'rpi-report.v2', 'check-receipt.v1'];
const DEPRECATED = ['plan-packet.v1', 'candidate-packet.v1', 'revision-packet.v1'];

function describeVersion(version: unknown): string {
  if (typeof version !== 'string') return 'The file’s schema_version is not the name of an AgentOps format.';
  if (ABANDONED.includes(version)) return `This is ${version}, an AgentOps format that was abandoned.`;
  if (DEPRECATED.includes(version)) return `This is ${version}, a deprecated format that AgentOps no longer writes.`;
  if (version === 'verification-report.v1')
    return 'This is a report that this verifier wrote, not the evidence itself.';
  return `This is ${quote(version)}, a format that this verifier does not read.`;
}

export const isOldReport = (value: JsonObject) =>
  value.schema_version === 'rpi-report.v1' && 'plan_packet_digest' in value;

/** Names evidence that is in none of the supported formats. Other JSON gives undefined. */
export function describeUnsupported(value: JsonObject): Check | undefined {
  if (isOldReport(value)) {
    return unchecked('input.format', 'This is the old rpi-report.v1, with plan_packet_digest, which is not read.');
  }
  if ('schema_version' in value) return unchecked('input.format', describeVersion(value.schema_version));
  if (!('verdict' in value && 'criteria' in value)) return undefined;
  return unchecked('input.format', 'This is a draft of a verdict: it has criteria but no schema_version.', {
    hint: 'Supply the verdict that `store-verdict` made from this draft.',
  });
}
