import { optional, step, type Graph } from './graph.ts';

export const chain: Graph = {
  description:
    'A report, if there is one, names a verdict by its digest. The verdict names its intent, its manifest and any ' +
    'cited files by theirs. The manifest holds a digest for each file of the subject, and may name a base manifest.',
  boxes: {
    report: optional('Report', 'optional'),
    verdict: step('Verdict', 'the judgment'),
    intent: step('Intent', 'the request'),
    manifest: step('Manifest', 'the file list'),
    cited: optional('Cited files', 'optional'),
    subject: step('Subject', 'the files'),
    base: optional('Base', 'optional'),
  },
  layout: `
    nodesep=0.15; ranksep=0.3
    report, verdict, intent, manifest, cited, subject, base [width=1.35]
    report, verdict, manifest, subject [group=main]
    report -> verdict -> { intent manifest cited }
    manifest -> { subject base }`,
};
