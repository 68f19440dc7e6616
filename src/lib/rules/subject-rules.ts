import { ruleGroup } from './rule.ts';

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
