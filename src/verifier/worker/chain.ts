import { statedLocations } from '../../lib/contracts/references.ts';
import type { Link, ManifestRecord, VerdictRecord, Verification } from '../../lib/report/verification.ts';
import { count, shorten } from '../../lib/wording.ts';
import type { ChainPart, Detail } from '../protocol.ts';

type Notes = Partial<Record<Link, string>>;

const INTENT: Notes = {
  holds: 'The exact bytes that were judged.',
  broken: 'Not the bytes that were judged.',
  absent: 'Add the text that the work was asked in.',
};

const SUBJECT: Notes = {
  holds: 'Every file is as it was judged.',
  broken: 'It differs from what was judged.',
  other: 'The files have changed since.',
  absent: 'Add the folder, or a tar or zip of it.',
};

function manifestNote(link: Link, record?: ManifestRecord): string {
  if (link === 'absent') return 'Add the list of the files that were judged.';
  if (link === 'partial') return 'It holds. Add the base manifest that it names.';
  if (link === 'broken') return record ? 'It fails a check.' : 'Not the manifest that was judged.';
  return `It lists ${count(record?.manifest?.entries.length ?? 0, 'path')}.`;
}

function subjectNote(link: Link, { subjectCandidates }: Verification, manifest?: ManifestRecord): string {
  if (link === 'absent' && subjectCandidates.length > 0) return 'Choose which tree is meant, under Files.';
  if (link !== 'partial') return SUBJECT[link] ?? '';
  return manifest?.matchesSubject ? 'Every file matches. A tar would show the rest.' : 'Some of it could not be read.';
}

/** The four parts of one chain, as the picture shows them. */
export function chainOf(
  verification: Verification,
  record: VerdictRecord | undefined,
  manifest?: ManifestRecord,
): Detail['chain'] {
  const links = record?.links ?? {
    verdict: 'absent',
    intent: 'absent',
    manifest: manifest?.link ?? 'absent',
    subject: manifest?.subject ?? 'absent',
  };
  const verdict = record?.digest ? record.verdict : undefined;
  const part = (
    name: 'intent' | 'manifest' | 'subject',
    known: Pick<ChainPart, 'file' | 'digest' | 'note'>,
  ): ChainPart => {
    const link = links[name];
    if (link === 'absent' && record && !verdict)
      return { link, note: 'Not followed: the verdict is not intact.', statedLocations: [] };
    const isWanted = verdict && (link === 'absent' || (link === 'broken' && !known.file));
    return {
      link,
      ...known,
      statedLocations: isWanted ? statedLocations(verdict, name).map((reference) => shorten(reference, 400)) : [],
    };
  };
  const verdictNotes: Notes = {
    holds: 'Intact: it has the digest that it states.',
    broken: 'It fails its own checks.',
    absent: 'Add the verdict.',
  };
  return {
    intent: part('intent', {
      file: record?.intent?.file,
      digest: verdict?.acceptance_digest,
      note: INTENT[links.intent] ?? '',
    }),
    verdict: {
      link: links.verdict,
      file: record?.file,
      digest: record?.digest,
      note: verdictNotes[links.verdict] ?? '',
      statedLocations: [],
    },
    manifest: part('manifest', {
      file: manifest?.file,
      digest: verdict?.subject_manifest_digest ?? manifest?.digest,
      note: manifestNote(links.manifest, manifest),
    }),
    subject: part('subject', {
      file: links.subject === 'absent' ? undefined : verification.subject?.name,
      note: subjectNote(links.subject, verification, manifest),
    }),
  };
}
