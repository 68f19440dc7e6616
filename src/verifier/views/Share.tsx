import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Review } from '../../lib/review/review.ts';
import { count } from '../../lib/wording.ts';
import { useSurface } from '../../views/surface.ts';
import { Hint, Name } from '../../views/text.tsx';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Overview } from '../worker/overview.ts';
import { Copy, download } from './copy.tsx';

function sourceWords(source?: { held: number; leftOut: number }): string {
  if (!source?.held) return 'but no source code.';
  const rest = source.leftOut > 0 ? ` It leaves out ${count(source.leftOut, 'other')}.` : '';
  return `and source code: both sides of ${count(source.held, 'changed file')}.${rest}`;
}

function LinkWithEvidence({ overview, hasDiff }: { overview: Overview; hasDiff: boolean }) {
  const [wantsSource, setWantsSource] = useState(false);
  const [link, setLink] = useState<Awaited<typeof made>>();
  const made = useMemo(
    async () => (await engine().session).reviewLink(siteAddress('/'), wantsSource),
    [overview, wantsSource],
  );
  useEffect(() => void made.then(setLink), [made]);
  // The box may have been cleared a moment ago, and the link with the source must then not be the one copied.
  const address = () => made.then((latest) => latest?.address ?? '');
  if (!link) return null;
  const saveBundle = async () => download(await (await engine().session).bundle(), 'evidence.tar.gz');
  if (link.error !== undefined)
    return (
      <div class="notice open line">
        <p>{link.error}</p>
        {link.hasBundle && (
          <button class="button" onClick={() => void saveBundle()}>
            Download the bundle
          </button>
        )}
      </div>
    );
  return (
    <div class="notice open stack">
      <p>
        This link holds the evidence ({count(link.files, 'file')}), {sourceWords(link.source)}
        {link.mismatching.length > 0 && [
          ' It includes what did not match: ',
          <Name key="names">{link.mismatching.join(', ')}</Name>,
          '.',
        ]}{' '}
        <strong>Whoever has the link can read them.</strong> Opening it sends nothing to a server, but the place where
        you post it gets it all.
      </p>
      {link.notes.map(
        (note) =>
          note && (
            <p key={note}>
              <Hint>{note}</Hint>
            </p>
          ),
      )}
      <div class="controls">
        <Copy text={address}>Copy link with files</Copy>
        {hasDiff && (
          <label>
            <input type="checkbox" checked={wantsSource} onChange={() => setWantsSource(!wantsSource)} /> Add the source
            code, so that it shows the diff
          </label>
        )}
      </div>
    </div>
  );
}

interface ShareProps {
  overview: Overview;
  review?: Review;
  /** The address of the example that is shown. */
  sample?: string;
}

export function Share({ overview, review, sample }: ShareProps) {
  const [isOpen, setOpen] = useState(false);
  const { pinLink, selectedCount } = overview;
  const { decisions } = useSurface();
  const markdown = useMemo(() => {
    let made: Promise<string | undefined> | undefined;
    const make = async () => (await engine().session).markdown(siteAddress('/'), decisions, sample);
    return async () => (await (made ??= make())) ?? '';
  }, [overview, decisions, sample]);
  // Packing its link takes the worker a while, so that waits until the diff is shown.
  useEffect(() => void (review && markdown()), [review, markdown]);
  const saveReport = async () => download(await (await engine().session).report(), 'verification-report.json');
  const hasDiff = review?.files.some(({ body }) => body.kind === 'diff') ?? false;
  return (
    <div class="stack">
      <div class="controls">
        <Copy text={markdown} class="button primary">
          Copy for review
        </Copy>
        {selectedCount > 0 && (
          <button class="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            Link with the files inside…
          </button>
        )}
        {pinLink && <Copy text={pinLink}>Copy link</Copy>}
        <button class="button" onClick={() => void saveReport()}>
          Download JSON
        </button>
      </div>
      {isOpen && <LinkWithEvidence overview={overview} hasDiff={hasDiff} />}
    </div>
  );
}
