import { ruleGroup, type Rule } from './rule.ts';

const ORIGINAL_VERDICT = 'Get the original from the evidence store, or ask for a new judgment.';
const REBUILD_MANIFEST =
  'Get the original manifest, or derive a new one with `ao-evidence manifest --root . --include . --exclude .git` and have it judged.';

/** The rules that one input meets by itself. */
export const FILE_RULES = {
  ...ruleGroup('inputs', 'input', {
    'input.format': {
      title: 'Supported format',
      holds: 'Each piece of evidence is in a format that this verifier reads.',
      hint: 'Supply a stored `verdict.v2`, `subject-manifest.v1` or `rpi-report.v1`, or leave this file out.',
      neverFails: true,
    },
    'input.limit': {
      title: 'Within the limits',
      holds:
        'JSON is at most 64 levels deep, and 16 MiB or, for a manifest, 256 MiB. A tree has at most 1,000,000 files and 64 GiB unpacked.',
      hint: 'Supply less: for a tree, only the roots that the manifest declares.',
      neverFails: true,
    },
    'input.unreadable': {
      title: 'Readable',
      holds: 'Every file that the checks need could be read.',
      hint: 'See that the file is still there and that you may read it, then supply it again.',
      neverFails: true,
    },
  }),
  'archive.integrity': {
    page: 'inputs',
    category: 'format',
    title: 'Whole archive',
    holds:
      'The archive’s checksums, lengths and end are right, and no member’s path is absolute, has a `..` segment or is taken by another file.',
    hint: 'Download or pack the archive again. Nothing in a damaged archive is used.',
  },
  ...ruleGroup('canonical-json', 'format', {
    'json.encoding': {
      title: 'UTF-8 text',
      holds: 'The file is UTF-8, with or without a byte order mark, and no escape in it is half of a surrogate pair.',
      hint: 'Get the original file, or save it as UTF-8.',
    },
    'json.syntax': {
      title: 'Strict JSON',
      holds: 'The file is one JSON value and white space, with no comments or trailing commas.',
      hint: 'Get the whole original file. Copying from a chat or a terminal often cuts or rewraps it.',
    },
    'json.duplicate-key': {
      title: 'No repeated key',
      holds: 'No object has the same key twice, however the key is escaped and even where both values are equal.',
      hint: 'Get the original file. Readers disagree on which of two values counts, so neither is used.',
    },
  }),
  ...ruleGroup('verdict', 'format', {
    'verdict.shape': {
      title: 'Verdict fields',
      holds: 'The verdict has the fields of `verdict.v2` and no others, with their types and their letter case.',
      hint: ORIGINAL_VERDICT,
    },
    'verdict.timestamp': {
      title: 'Time of judgment',
      holds:
        '`validated_at` is a real date and time, written `YYYY-MM-DDTHH:MM:SS` with an optional fraction and then `Z` or `±HH:MM`.',
      hint: 'Have the verdict stored again with a time such as `2026-09-09T12:00:00Z`.',
    },
    'verdict.digest': {
      title: 'Verdict digest',
      holds: '`artifact_digest` is the SHA-256 of the verdict’s canonical JSON, that field left out.',
      hint: ORIGINAL_VERDICT,
    },
    'verdict.address': {
      title: 'Verdict file name',
      holds: 'A verdict whose file name is 64 hex digits and `.json` has those digits as its `artifact_digest`.',
      hint: 'Get the verdict that has the digest in this name. If the file was only renamed, give it its own name back.',
    },
  }),
  ...ruleGroup('verdict', 'independence', {
    'verdict.pass.identities': {
      title: 'PASS: two identities',
      holds: 'A PASS names an author and a validator, and they are not the same.',
      hint: 'Have the change judged in a context other than the author’s.',
    },
    'verdict.pass.freshness': {
      title: 'PASS: fresh validator',
      holds: 'A PASS carries a `freshness_attestation`.',
      hint: 'Have the runtime or the caller attest that the validator was fresh. Without that the result is NOT_PROVEN.',
    },
  }),
  ...ruleGroup('verdict', 'pass', {
    'verdict.pass.criteria': {
      title: 'PASS: every criterion passes',
      holds: 'In a PASS, the result of each criterion is PASS.',
      hint: 'Do not take this as a PASS. Meet the criterion and ask for a new judgment.',
    },
    'verdict.pass.evidence': {
      title: 'PASS: evidence',
      holds: 'A PASS cites evidence at the top level and under each criterion.',
      hint: 'Ask for a judgment that cites its evidence. Without it the result is NOT_PROVEN.',
    },
    'verdict.pass.checked': {
      title: 'PASS: something was checked',
      holds: 'In a PASS, `checked` has at least one item.',
      hint: 'Ask for a judgment that says what it checked.',
    },
    'verdict.pass.not-checked': {
      title: 'PASS: nothing left unchecked',
      holds: 'In a PASS, `not_checked` is empty.',
      hint: 'Acceptance that was not verified makes the result NOT_PROVEN. A non-goal belongs in the intent.',
    },
  }),
  'verdict.pass.receipts': {
    page: 'receipts',
    category: 'pass',
    title: 'PASS: cited checks passed',
    holds:
      'Each check receipt that a PASS cites, at the top level or for a criterion, exited 0 in time. A finding may cite a failed one.',
    hint: 'Do not take this as a PASS. Make the check pass, and ask for a new judgment.',
  },
  'verdict.pass.tests': {
    page: 'facts',
    category: 'pass',
    title: 'PASS: the old tests held',
    holds: 'The facts that a PASS cites show that the old tests of each test check held on the new code.',
    hint: 'Do not take this as a PASS. Mend the code, or list the tests under “Tests that may change” in the intent, and ask for a new judgment.',
  },
  'intent.address': {
    page: 'intent',
    category: 'format',
    title: 'Intent file name',
    holds: 'A file whose name is 64 hex digits and `.intent` has those digits as its SHA-256.',
    hint: 'Copy the snapshot from the evidence store again, without opening and saving it.',
  },
  ...ruleGroup('subject-manifest', 'format', {
    'manifest.shape': {
      title: 'Manifest fields',
      holds:
        'The manifest has the fields of `subject-manifest.v1` and no others. Files and links have a digest, and deletions have none.',
      hint: REBUILD_MANIFEST,
    },
    'manifest.paths': {
      title: 'Normal paths',
      holds:
        'No root, exclusion or entry path is empty or repeated, or has a backslash, a NUL, or an empty, `.` or `..` segment. `.` alone is allowed.',
      hint: REBUILD_MANIFEST,
    },
    'manifest.order': {
      title: 'Sorted lists',
      holds: 'Roots, exclusions and entries are each sorted by Unicode code point.',
      hint: REBUILD_MANIFEST,
    },
    'manifest.scope': {
      title: 'Entries in scope',
      holds:
        'A walk from the roots reaches each file and link. Each deletion matches a root as a pattern and no exclusion, and the manifest then names a base.',
      hint: REBUILD_MANIFEST,
    },
    'manifest.digest': {
      title: 'Manifest digest',
      holds:
        '`canonical_manifest_digest` is the SHA-256 of the manifest’s canonical JSON, that field and `git_metadata` left out.',
      hint: REBUILD_MANIFEST,
    },
  }),
  'report.shape': {
    page: 'rpi-report',
    category: 'format',
    title: 'Report fields',
    holds: 'The report has the fields of the current `rpi-report.v1` and no others, with their types.',
    hint: 'Get the original report, or leave it out: a verdict verifies without one.',
  },
  'receipt.shape': {
    page: 'receipts',
    category: 'format',
    title: 'Receipt fields',
    holds: 'The receipt has the fields of `ao-evidence-check.v1` and no others, with their types.',
    hint: 'Run the check again, as `ao-evidence check --help` shows, and cite the receipt that it stores.',
  },
  'facts.shape': {
    page: 'facts',
    category: 'format',
    title: 'Facts fields',
    holds: 'The facts have the fields of their version of `ao-evidence-facts` and no others, with their types.',
    hint: 'Get the original record, or run `ao-evidence validate` again.',
  },
  'results.shape': {
    page: 'results',
    category: 'format',
    title: 'Results fields',
    holds: 'The results have the fields of `ao-evidence-results.v1` and no others, with their types.',
    hint: 'Run `ao-evidence test --out FILE` again.',
  },
  'chain.results': {
    page: 'results',
    category: 'agreement',
    title: 'Results and verdict agree',
    holds: 'The results are about the files of a supplied verdict, and they hold if that verdict is a PASS.',
    hint: 'If the tests fail, do not rely on the PASS. To check that results are about a change, run `ao-evidence gate pr --tested FILE`.',
  },
  'ledger.chain': {
    page: 'ledger',
    category: 'format',
    title: 'Unbroken ledger',
    holds:
      'Each record of a provenance ledger is well formed, has the hashes that it states, and follows the record before it.',
    hint: 'Get the ledger from before the edit, for example from Git’s history.',
  },
  'memory.review': {
    page: 'inputs',
    category: 'agreement',
    title: 'Reviewed pages',
    holds: 'Each page of a memory folder that is not retired has a review of its exact bytes.',
    hint: 'Do not rely on the page. Restore the bytes that were reviewed, or have it reviewed with `ao-evidence memory curate`.',
  },
} satisfies Record<string, Rule>;
