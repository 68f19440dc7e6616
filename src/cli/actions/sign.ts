import { isWaiver } from '../../lib/contracts/standing.ts';
import { latestVerdict } from '../../lib/report/standing-record.ts';
import type { Verification } from '../../lib/report/verification.ts';
import { visibleLine } from '../../lib/wording.ts';
import { signBundle } from '../../node/signing/sign-bundle.ts';
import type { SignFlags } from '../commands/verify.ts';
import { printLine, toStderr } from '../terminal/streams.ts';

export async function run(bundle: string, { key }: SignFlags) {
  // Whoever is asked for a passphrase or a touch should see what it is for.
  function onVerified(verification: Verification) {
    const { verdict, intent } = latestVerdict(verification) ?? {};
    const what = verdict && isWaiver(verdict) ? 'waiver' : verdict?.verdict;
    toStderr(`${visibleLine(`Signing a ${what ?? ''}: ${intent?.title ?? ''}`)}\n`);
  }
  const { verdictDigest, fingerprint, existed } = await signBundle(bundle, key, { onVerified });
  printLine(`Verdict ${verdictDigest} ${existed ? 'was already' : 'is now'} signed by ${fingerprint}.`);
}
