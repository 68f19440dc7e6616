import { statedLocations } from '../../lib/contracts/references.ts';
import type { Link, ManifestRecord, VerdictRecord, Verification } from '../../lib/report/verification.ts';
import { count, shorten } from '../../lib/wording.ts';

export interface ChainPart {
  link: Link;
  file?: string;
  digest?: string;
  /** One sentence on its state. */
  note?: string;
  /** Where the verdict says that it was. */
  statedLocations?: string[];
}

type Notes = Partial<Record<Link, string>>;

const INTENT: Notes = {
  holds: 'The exact bytes that were judged.',
  broken: 'Not the bytes that were judged.',
  absent: 'Add the text that the work was asked in.',
};

const VERDICT: Notes = {
  holds: 'Intact: it has the digest that it states.',
  broken: 'It fails its own checks.',
  absent: 'Add the verdict.',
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

function subjectNote(link: Link, { subjectCandidates }: Verification, manifest?: ManifestRecord) {
  if (link === 'absent' && subjectCandidates.length > 0) return 'Choose which tree is meant.';
  if (link !== 'partial') return SUBJECT[link];
  return manifest?.matchesSubject ? 'Every file matches. A tar would show the rest.' : 'Some of it could not be read.';
}

/** The four parts of one chain, as the picture shows them. */
export function chainOf(verification: Verification, record?: VerdictRecord, manifest?: ManifestRecord) {
  const links = record?.links ?? {
    verdict: 'absent',
    intent: 'absent',
    manifest: manifest?.link ?? 'absent',
    subject: manifest?.subject ?? 'absent',
  };
  const verdict = record?.digest ? record.verdict : undefined;
  function part(name: 'intent' | 'manifest' | 'subject', note?: string, file?: string, digest?: string): ChainPart {
    const link = links[name];
    if (link === 'absent' && record && !verdict) return { link, note: 'Not followed: the verdict is not intact.' };
    const isWanted = verdict && (link === 'absent' || (link === 'broken' && !file));
    const locations = isWanted ? statedLocations(verdict, name) : [];
    return { link, note, file, digest, statedLocations: locations.map((reference) => shorten(reference, 400)) };
  }
  const manifestDigest = verdict?.subject_manifest_digest ?? manifest?.digest;
  const subjectName = links.subject === 'absent' ? undefined : verification.subject?.name;
  return {
    intent: part('intent', INTENT[links.intent], record?.intent?.file, verdict?.acceptance_digest),
    verdict: { link: links.verdict, note: VERDICT[links.verdict], file: record?.file, digest: record?.digest },
    manifest: part('manifest', manifestNote(links.manifest, manifest), manifest?.file, manifestDigest),
    subject: part('subject', subjectNote(links.subject, verification, manifest), subjectName),
  };
}
