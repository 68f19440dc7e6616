import { ruleGroup, type Rule } from './rule.ts';

/** The rules between a verdict and the files that it names. */
export const CHAIN_RULES = {
  ...ruleGroup('chain', 'part', {
    'chain.verdict': {
      part: 'the verdict',
      title: 'A verdict',
      holds: 'A verdict is among the input.',
      hint: 'Add the verdict: a bundle from `.evidence/`, or the file that a store keeps as `verdicts/sha256/<digest>.json`.',
      neverFails: true,
    },
    'chain.intent': {
      part: 'the intent',
      title: 'Verdict to intent',
      holds: 'The SHA-256 of the intent’s exact bytes is the verdict’s `acceptance_digest`.',
      hint: 'If the intent or the request was edited on purpose, the change needs a new verdict: run `ao-evidence validate INTENT`. Otherwise add the intent as it was judged, which a store keeps as `intents/sha256/<digest>.intent`.',
    },
    'chain.manifest': {
      part: 'the manifest',
      title: 'Verdict to manifest',
      holds: 'The manifest’s digest, recomputed, is the verdict’s `subject_manifest_digest`.',
      hint: 'Supply the whole bundle, or add the manifest that was judged. It has no fixed name, so ask whoever stored the verdict.',
    },
  }),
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
    hint: 'Supply the whole bundle, or add the manifest that was derived before the change and given as `--base-manifest`.',
  },
  ...ruleGroup('chain', 'agreement', {
    'chain.report': {
      title: 'Report to verdict',
      holds: 'A report’s status and digests are those of the verdict that its `verdict_digest` names.',
      hint: 'Go by the verdict, not by the report. Add the verdict if it is not here.',
    },
    'chain.evidence': {
      title: 'Cited files',
      holds:
        'A supplied file that a verdict cites as `LABEL:PATH#sha256=DIGEST` has that digest, and each cited `check-receipt:` and `facts:` is supplied.',
      hint: 'Add the file as it was when the verdict cited it. A bundle holds every cited receipt, and the facts.',
    },
  }),
  'chain.receipt': {
    page: 'receipts',
    category: 'agreement',
    title: 'Receipt to subject',
    holds: 'A cited check receipt was made for the manifest that the verdict names.',
    hint: 'Run the check again on the judged files, and ask for a verdict that cites the new receipt.',
  },
  'chain.facts': {
    page: 'facts',
    category: 'agreement',
    title: 'Facts to verdict',
    holds: 'The facts that a verdict cites were measured for the manifest and the intent that it names.',
    hint: 'Run `ao-evidence validate` again, which measures the files that it judges.',
  },
  'chain.criteria': {
    page: 'chain',
    category: 'pass',
    title: 'Every criterion with an id was judged',
    holds: 'A PASS judges each criterion that its intent lists under an id of its own.',
    hint: 'Review the criteria that were left out yourself, or ask for a judgment of them all.',
    neverFails: true,
  },
  'chain.expected': {
    page: 'chain',
    category: 'part',
    title: 'The expected verdict',
    holds: 'The digest pinned by a link or by `--expect` is that of an intact verdict among the input.',
    hint: 'Add the verdict that has this digest. Any edit makes it another verdict, even if its digest was recomputed.',
  },
} satisfies Record<string, Rule>;

/** The rules between a manifest and a tree. */
export const SUBJECT_RULES = ruleGroup('subject', 'subject', {
  'subject.content': {
    difference: 'changed',
    title: 'File contents',
    holds: 'The bytes of each file, and the target text of each link, have the digest that the manifest records.',
    hint: 'Supply the files as they were judged, or have the present ones judged.',
  },
  'subject.coverage': {
    title: 'Changed paths were judged',
    holds: 'Each changed path, as you list them or as the gate finds them, is in the manifest’s scope.',
    hint: 'The verdict says nothing of this change. Review it yourself, or ask for a judgment that covers it.',
  },
  'subject.missing': {
    difference: 'missing',
    title: 'No file missing',
    holds: 'The subject has each file and link that the manifest lists.',
    hint: 'Restore the file, or have the tree judged without it.',
  },
  'subject.extra': {
    difference: 'extra',
    title: 'No extra file',
    holds: 'The subject has nothing in scope that the manifest does not list.',
    hint: 'Remove the file, or have the tree judged with it.',
  },
  'subject.deletion': {
    difference: 'extra',
    title: 'Deleted files stay deleted',
    holds: 'No path that the manifest records as deleted is back in scope.',
    hint: 'Delete the file again, or have the tree judged with it.',
  },
  'subject.kind': {
    difference: 'changed',
    title: 'Files and links',
    holds: 'What was a file is a file, what was a link is a link, and no pipe, socket or device is in scope.',
    hint: 'Supply a copy that keeps links as links, such as a tar, and has no special files.',
  },
  'subject.executable': {
    difference: 'mode',
    title: 'Execute bits',
    holds: 'A file has an execute bit exactly where the manifest records one. Links are not judged.',
    hint: 'Set the mode as recorded with `chmod`, or supply a tar that keeps modes.',
  },
});
