import { ruleGroup, type Rule } from './rule.ts';

const VALIDATE_AGAIN = 'Run `ao-evidence validate INTENT` again, and commit the bundle that it writes.';

/** The rules on who signed a verdict, and on whether it is enough for a pull request. */
export const POLICY_RULES = {
  ...ruleGroup('signatures', 'signature', {
    'signature.valid': {
      title: 'Valid signatures',
      holds: 'Each signature supplied for a verdict is valid for it, in the namespace `agentops-verdict`.',
      hint: 'Get the original bundle, or have it written and signed again with `ao-evidence validate INTENT --sign KEY`.',
    },
    'signature.signer': {
      title: 'An allowed signer',
      holds:
        'With an allowed-signers file, a valid signature was made with a key that the file allows now, in this namespace. A hardware key must have been touched.',
      hint: 'Have a listed signer run `ao-evidence sign BUNDLE --key FILE`.',
    },
  }),
  ...ruleGroup('gate', 'gate', {
    'gate.base': {
      title: 'Judged against the current base',
      holds:
        'The base commit that the verdict cites, or for a PASS a recent commit with the same tree, is in the target’s history, and the judged paths are the same there as at the current merge base, clean merges aside.',
      hint: VALIDATE_AGAIN,
    },
    'gate.scope': {
      title: 'Within the write scope',
      holds: 'Each changed path that is not exempt is within the intent’s write scope.',
      hint: 'Undo the change to this path, or have it judged under an intent whose write scope has it. If the path is the intent’s own file, run `ao-evidence validate INTENT` again.',
    },
    'gate.checks': {
      title: 'Required checks passed',
      holds:
        'Each blocking check that the target’s settings select has a cited, passing receipt with the same command, `cwd` and `env`.',
      hint: VALIDATE_AGAIN,
    },
    'gate.tests': {
      title: 'The old tests held',
      holds:
        'Where the change touches a test file that the intent does not list, the PASS cites facts that show that the old tests held on the new code.',
      hint: VALIDATE_AGAIN,
    },
    'gate.tested': {
      title: 'The tests hold in CI',
      holds: 'With `--tested`, the results are about this change and the intent’s two lists of paths, and they hold.',
      hint: 'Read the log of the job that ran `ao-evidence test`. Mend what it found, or run that job again on this commit.',
    },
    'gate.validators': {
      title: 'Two validators',
      holds: 'With `agents.second` in the target’s settings, the facts show two validators.',
      hint: VALIDATE_AGAIN,
    },
    'gate.settings': {
      title: 'Settings that lock nobody out',
      holds:
        'Where the change touches the settings or a list of keys, the new settings can be read, set `signers`, and name only lists that have a key.',
      hint: 'Correct the settings or the list in this pull request. Once merged, the mistake would stop every later change.',
    },
    'gate.waiver': {
      title: 'A waiver that counts',
      holds:
        'A waiver is signed by a key in the target’s `waivers` file, and no commit of the target since its base has touched one of its paths.',
      hint: 'Have the change judged with `ao-evidence validate INTENT`, and commit the bundle that it writes.',
    },
    'gate.history': {
      title: 'The PASS stands',
      holds:
        'The PASS cites every FAIL and NOT_PROVEN that a validator gave the same files, and no later run failed a check on them.',
      hint: 'Repair what that verdict found, or run `ao-evidence validate INTENT --again`, whose verdict cites it.',
    },
  }),
} satisfies Record<string, Rule>;
