import type { Graph } from '../../components/diagrams/graph.ts';

export const chain: Graph = {
  description:
    'A report, if there is one, names a verdict by its digest. The verdict names its intent, its manifest and any ' +
    'cited files by theirs. The manifest holds a digest for each file of the subject, and may name a base manifest.',
  boxes: {
    report: { title: 'Report', detail: 'optional', tone: 'optional' },
    verdict: { title: 'Verdict', detail: 'the judgment' },
    intent: { title: 'Intent', detail: 'the request' },
    manifest: { title: 'Manifest', detail: 'the file list' },
    cited: { title: 'Cited files', detail: 'optional', tone: 'optional' },
    subject: { title: 'Subject', detail: 'the files' },
    base: { title: 'Base', detail: 'optional', tone: 'optional' },
  },
  layout: `
    nodesep=0.15; ranksep=0.3
    report, verdict, intent, manifest, cited, subject, base [width=1.35]
    report, verdict, manifest, subject [group=main]
    report -> verdict -> { intent manifest cited }
    manifest -> { subject base }`,
};
