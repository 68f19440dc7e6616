// What the contracts' pages offer for download.
import { signaturePath } from '../../lib/contracts/store-layout.ts';
import { bytesOf, type ScenarioFile } from '../../lib/inputs/scenario.ts';
import { json, loose } from '../conformance/kit/files.ts';
import { intent, manifest, verdict, storeOf } from '../examples/project.ts';
import { EXAMPLES, SIGNATURE, SIGNERS, subject, tarGz, type ExampleId } from '../examples/scenarios.ts';

const sameBytes = (a: ScenarioFile, b: ScenarioFile) => Buffer.from(bytesOf(a)).equals(bytesOf(b));

/** The complete chain comes first, so its files keep their names. */
const EVERY_FILE = [EXAMPLES.chain, ...Object.values(EXAMPLES)].flatMap(({ inputs }) => inputs);

/** An example's files. Downloads share one folder, so a file is saved under a name that no other content has. */
export function downloadsOf(example: ExampleId): { address: string; savedAs: string }[] {
  return EXAMPLES[example].inputs.map((file) => {
    const first = EVERY_FILE.find(({ name }) => name === file.name) ?? file;
    return {
      address: `/examples/${example}/${file.name}`,
      savedAs: sameBytes(first, file) ? file.name : `${example}-${file.name}`,
    };
  });
}

export const SIGNATURE_FILES = [
  tarGz('signed.tar.gz', {
    ...storeOf([intent], [manifest], [verdict]),
    [signaturePath(verdict.artifact_digest)]: SIGNATURE,
  }),
  subject,
  // A browser may add an ending to a name that has none.
  loose('signers.txt', SIGNERS),
  json('signed.json', verdict),
  loose('signed.json.sig', SIGNATURE),
];

export const SIGNATURE_COMMANDS = `ao-evidence verify signed.tar.gz --root slug.tar.gz --signers signers.txt
ssh-keygen -Y verify -n agentops-verdict -f signers.txt \\
  -I ci@example.org -s signed.json.sig < signed.json`;
