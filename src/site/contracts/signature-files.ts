// What the signatures contract offers for download, and its commands for those files.
import { signaturePath } from '../../lib/contracts/store-layout.ts';
import { json, loose } from '../conformance/kit/files.ts';
import { intent, manifest, verdict, storeOf } from '../examples/project.ts';
import { SIGNATURE, SIGNERS, subject, tarGz } from '../examples/scenarios.ts';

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
