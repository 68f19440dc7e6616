/** The contract pages, by the last segment of their address. */
export type ContractPage =
  | 'inputs'
  | 'canonical-json'
  | 'verdict'
  | 'intent'
  | 'subject-manifest'
  | 'rpi-report'
  | 'receipts'
  | 'chain'
  | 'subject';

export type Category =
  /** An input could be used at all. */
  | 'input'
  /** One file is well formed and has its own digest. */
  | 'format'
  /** A PASS was judged by someone other than its author. */
  | 'independence'
  /** A PASS is supported by what it records. */
  | 'pass'
  /** A part of the evidence is there, and is the one that was named. */
  | 'part'
  /** Two parts say the same. */
  | 'agreement'
  /** The files are those that were judged. */
  | 'subject';

export type Difference = 'changed' | 'missing' | 'extra' | 'mode';

export interface Rule {
  page: ContractPage;
  category: Category;
  /** What the user is asked to add while the rule is `unchecked`. */
  part?: string;
  /** How a path that fails the rule differs from the manifest. */
  difference?: Difference;
  /** A few words for a list. */
  title: string;
  /** When the rule holds. Backticks mark code. */
  holds: string;
  /** What to do when it does not. Backticks mark code. */
  hint: string;
  /** Set on the rules that cannot fail: where they do not hold, the check is `unchecked`. */
  neverFails?: true;
}

const ORIGINAL_VERDICT = 'Get the original from the evidence store, or ask for a new judgment.';
const REBUILD_MANIFEST =
  'Get the original manifest, or derive a new one with `ao-evidence manifest` and have it judged.';

const TABLE = {
  'input.format': {
    page: 'inputs',
    category: 'input',
    title: 'Supported format',
    holds: 'Each piece of evidence is in a format that this verifier reads.',
    hint: 'Supply a stored `verdict.v2`, `subject-manifest.v1` or `rpi-report.v1`, or leave this file out.',
    neverFails: true,
  },
  'input.limit': {
    page: 'inputs',
    category: 'input',
    title: 'Within the limits',
    holds: 'JSON is at most 256 MiB and 64 levels deep. A tree has at most 1,000,000 files and 64 GiB unpacked.',
    hint: 'Supply less: for a tree, only the roots that the manifest declares.',
    neverFails: true,
  },
  'input.unreadable': {
    page: 'inputs',
    category: 'input',
    title: 'Readable',
    holds: 'Every file that the checks need could be read.',
    hint: 'See that the file is still there and that you may read it, then supply it again.',
    neverFails: true,
  },
  'archive.integrity': {
    page: 'inputs',
    category: 'format',
    title: 'Whole archive',
    holds:
      'The archive’s checksums, lengths and end are right, and no member’s path is absolute, climbs with `..` or is taken by another file.',
    hint: 'Download or pack the archive again. Nothing in a damaged archive is used.',
  },
  'json.encoding': {
    page: 'canonical-json',
    category: 'format',
    title: 'UTF-8 text',
    holds: 'The file is UTF-8, with or without a byte order mark, and no escape in it is half of a surrogate pair.',
    hint: 'Get the original file, or save it as UTF-8.',
  },
  'json.syntax': {
    page: 'canonical-json',
    category: 'format',
    title: 'Strict JSON',
    holds: 'The file is one JSON value and white space, with no comments or trailing commas.',
    hint: 'Get the whole original file. Copying from a chat or a terminal often cuts or rewraps it.',
  },
  'json.duplicate-key': {
    page: 'canonical-json',
    category: 'format',
    title: 'No repeated key',
    holds: 'No object has the same key twice, however the key is escaped and even where both values are equal.',
    hint: 'Get the original file. Readers disagree on which of two values counts, so neither is used.',
  },
  'verdict.shape': {
    page: 'verdict',
    category: 'format',
    title: 'Verdict fields',
    holds: 'The verdict has the fields of `verdict.v2` and no others, with their types and their letter case.',
    hint: ORIGINAL_VERDICT,
  },
  'verdict.timestamp': {
    page: 'verdict',
    category: 'format',
    title: 'Time of judgment',
    holds:
      '`validated_at` is a real date and time, written `YYYY-MM-DDTHH:MM:SS` with an optional fraction and then `Z` or `±HH:MM`.',
    hint: 'Have the verdict stored again with a time such as `2026-09-09T12:00:00Z`.',
  },
  'verdict.digest': {
    page: 'verdict',
    category: 'format',
    title: 'Verdict digest',
    holds: '`artifact_digest` is the SHA-256 of the verdict’s canonical JSON, that field left out.',
    hint: ORIGINAL_VERDICT,
  },
  'verdict.address': {
    page: 'verdict',
    category: 'format',
    title: 'Verdict file name',
    holds: 'A verdict whose file name is 64 hex digits and `.json` has those digits as its `artifact_digest`.',
    hint: 'Get the verdict that the name stands for. If the file was only renamed, give it its own name back.',
  },
  'verdict.pass.identities': {
    page: 'verdict',
    category: 'independence',
    title: 'PASS: two identities',
    holds: 'A PASS names an author and a validator, and they are not the same.',
    hint: 'Have the change judged in a context other than the author’s.',
  },
  'verdict.pass.freshness': {
    page: 'verdict',
    category: 'independence',
    title: 'PASS: fresh validator',
    holds: 'A PASS carries a `freshness_attestation`.',
    hint: 'Have the runtime or the caller attest that the validator was fresh. Without that the result is NOT_PROVEN.',
  },
  'verdict.pass.criteria': {
    page: 'verdict',
    category: 'pass',
    title: 'PASS: every criterion passes',
    holds: 'In a PASS, the result of each criterion is PASS.',
    hint: 'Do not take this as a PASS. Settle the criterion and ask for a new judgment.',
  },
  'verdict.pass.evidence': {
    page: 'verdict',
    category: 'pass',
    title: 'PASS: evidence',
    holds: 'A PASS cites evidence at the top level and under each criterion.',
    hint: 'Ask for a judgment that cites its evidence. Without it the result is NOT_PROVEN.',
  },
  'verdict.pass.checked': {
    page: 'verdict',
    category: 'pass',
    title: 'PASS: something was checked',
    holds: 'In a PASS, `checked` has at least one item.',
    hint: 'Ask for a judgment that says what it checked.',
  },
  'verdict.pass.not-checked': {
    page: 'verdict',
    category: 'pass',
    title: 'PASS: nothing left unchecked',
    holds: 'In a PASS, `not_checked` is empty.',
    hint: 'Acceptance that was not verified makes the result NOT_PROVEN. A non-goal belongs in the intent.',
  },
  'intent.address': {
    page: 'intent',
    category: 'format',
    title: 'Intent file name',
    holds: 'A file whose name is 64 hex digits and `.intent` has those digits as its SHA-256.',
    hint: 'Copy the snapshot from the evidence store again, without opening and saving it.',
  },
  'manifest.shape': {
    page: 'subject-manifest',
    category: 'format',
    title: 'Manifest fields',
    holds:
      'The manifest has the fields of `subject-manifest.v1` and no others. Files and links have a digest, and deletions have none.',
    hint: REBUILD_MANIFEST,
  },
  'manifest.paths': {
    page: 'subject-manifest',
    category: 'format',
    title: 'Normal paths',
    holds:
      'No root, exclusion or entry path is empty or repeated, or has a backslash, a NUL, or an empty, `.` or `..` segment. `.` alone is allowed.',
    hint: REBUILD_MANIFEST,
  },
  'manifest.order': {
    page: 'subject-manifest',
    category: 'format',
    title: 'Sorted lists',
    holds: 'Roots, exclusions and entries each stand in code point order.',
    hint: REBUILD_MANIFEST,
  },
  'manifest.scope': {
    page: 'subject-manifest',
    category: 'format',
    title: 'Entries in scope',
    holds:
      'A walk from the roots reaches each file and link. Each deletion matches a root as a pattern and no exclusion, and the manifest then names a base.',
    hint: REBUILD_MANIFEST,
  },
  'manifest.digest': {
    page: 'subject-manifest',
    category: 'format',
    title: 'Manifest digest',
    holds:
      '`canonical_manifest_digest` is the SHA-256 of the manifest’s canonical JSON, that field and `git_metadata` left out.',
    hint: REBUILD_MANIFEST,
  },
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
    hint: 'Run the check again with `ao-evidence check`, and cite the receipt that it stores.',
  },
  'chain.verdict': {
    page: 'chain',
    category: 'part',
    part: 'the verdict',
    title: 'A verdict',
    holds: 'A verdict is among the input.',
    hint: 'Add the verdict. A store keeps it as `verdicts/sha256/<digest>.json`.',
    neverFails: true,
  },
  'chain.intent': {
    page: 'chain',
    category: 'part',
    part: 'the intent',
    title: 'Verdict to intent',
    holds: 'The SHA-256 of the intent’s exact bytes is the verdict’s `acceptance_digest`.',
    hint: 'Add the intent as it was judged. A store keeps it as `intents/sha256/<digest>.intent`.',
  },
  'chain.manifest': {
    page: 'chain',
    category: 'part',
    part: 'the manifest',
    title: 'Verdict to manifest',
    holds: 'The manifest’s digest, recomputed, is the verdict’s `subject_manifest_digest`.',
    hint: 'Add the manifest that was judged. It has no fixed name, so ask whoever stored the verdict.',
  },
  'chain.nonempty': {
    page: 'chain',
    category: 'agreement',
    title: 'Something was judged',
    holds: 'The manifest that a verdict names has at least one entry.',
    hint: 'The roots matched no file. Derive the manifest with the right `--include` paths and have it judged.',
  },
  'chain.base': {
    page: 'chain',
    category: 'part',
    part: 'the base manifest',
    title: 'Manifest to base',
    holds:
      'The base has the digest in `base_manifest_digest`, and the deletions are exactly the base’s entries that this manifest’s scope matches and no longer lists, each with the base’s `executable`.',
    hint: 'Add the manifest that was derived before the change, and given as `--base-manifest`.',
  },
  'chain.report': {
    page: 'chain',
    category: 'agreement',
    title: 'Report to verdict',
    holds: 'A report’s status and digests are those of the verdict that its `verdict_digest` names.',
    hint: 'Go by the verdict, not by the report. Add the verdict if it is not here.',
  },
  'chain.evidence': {
    page: 'chain',
    category: 'agreement',
    title: 'Cited files',
    holds: 'A supplied file that a verdict cites as `LABEL:PATH#sha256=DIGEST` has that digest.',
    hint: 'Add the file as it was when the verdict cited it, or leave it out.',
  },
  'chain.receipt': {
    page: 'receipts',
    category: 'agreement',
    title: 'Receipt to subject',
    holds: 'A cited check receipt was made for the manifest that the verdict names.',
    hint: 'Run the check again on the judged files, and ask for a verdict that cites the new receipt.',
  },
  'chain.expected': {
    page: 'chain',
    category: 'part',
    title: 'The expected verdict',
    holds: 'The digest pinned by a link or by `--expect` is that of an intact verdict among the input.',
    hint: 'Add the verdict that has this digest. Any edit, resealed or not, makes it another verdict.',
  },
  'subject.content': {
    page: 'subject',
    category: 'subject',
    difference: 'changed',
    title: 'File contents',
    holds: 'The bytes of each file, and the target text of each link, have the digest that the manifest records.',
    hint: 'Supply the files as they were judged, or have the present ones judged.',
  },
  'subject.coverage': {
    page: 'subject',
    category: 'subject',
    title: 'Changed paths were judged',
    holds: 'Each changed path that you list is in the manifest’s scope.',
    hint: 'The verdict says nothing of this change. Review it yourself, or ask for a judgment that covers it.',
  },
  'subject.missing': {
    page: 'subject',
    category: 'subject',
    difference: 'missing',
    title: 'No file missing',
    holds: 'The subject has each file and link that the manifest lists.',
    hint: 'Restore the file, or have the tree judged without it.',
  },
  'subject.extra': {
    page: 'subject',
    category: 'subject',
    difference: 'extra',
    title: 'No extra file',
    holds: 'The subject has nothing in scope that the manifest does not list.',
    hint: 'Remove the file, or have the tree judged with it.',
  },
  'subject.deletion': {
    page: 'subject',
    category: 'subject',
    difference: 'extra',
    title: 'Deleted files stay deleted',
    holds: 'No path that the manifest records as deleted is back in scope.',
    hint: 'Delete the file again, or have the tree judged with it.',
  },
  'subject.kind': {
    page: 'subject',
    category: 'subject',
    difference: 'changed',
    title: 'Files and links',
    holds: 'What was a file is a file, what was a link is a link, and no pipe, socket or device is in scope.',
    hint: 'Supply a copy that keeps links as links, such as a tar, and has no special files.',
  },
  'subject.executable': {
    page: 'subject',
    category: 'subject',
    difference: 'mode',
    title: 'Execute bits',
    holds: 'A file has an execute bit exactly where the manifest records one. Links are not judged.',
    hint: 'Set the mode as recorded with `chmod`, or supply a tar that keeps modes.',
  },
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof TABLE;
export const RULES: Record<RuleId, Rule> = TABLE;
export const RULE_IDS = Object.keys(TABLE) as RuleId[];

/** Where the site documents a rule, from the site's root. */
export function ruleAddress(id: RuleId): string {
  return `/contracts/${RULES[id].page}/#${id}`;
}
