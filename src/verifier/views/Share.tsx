import { useEffect, useState } from 'preact/hooks';
import { byteSize, count } from '../../lib/wording.ts';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Overview, ReviewLink } from '../protocol.ts';
import { Copy, download } from './copy.tsx';
import { Name } from './text.tsx';

function LinkWithEvidence({ overview }: { overview: Overview }) {
  const [link, setLink] = useState<ReviewLink>();
  useEffect(() => {
    void engine().session.then(async (session) => setLink(await session.reviewLink(siteAddress('/'))));
  }, [overview]);
  if (!link) return null;
  if ('error' in link) {
    const saveBundle = async () => download(await (await engine().session).bundle(), 'evidence.tar.gz');
    return (
      <div class="notice open stack">
        <p>{link.error}</p>
        {link.hasBundle && (
          <p>
            <button type="button" class="button" onClick={() => void saveBundle()}>
              Download the bundle
            </button>
          </p>
        )}
      </div>
    );
  }
  return (
    <div class="notice open stack">
      <p>
        This link holds the evidence ({count(link.files, 'file')}, {byteSize(link.address.length)}), but not the
        project’s files.
        {link.mismatching.length > 0 && [
          ' It includes what did not match: ',
          <Name key="names">{link.mismatching.join(', ')}</Name>,
          '.',
        ]}{' '}
        <strong>Whoever has the link can read them.</strong> Opening it sends nothing to a server, but the place where
        you post it gets it all.
      </p>
      <Copy text={link.address}>Copy link with files</Copy>
    </div>
  );
}

export function Share({ overview }: { overview: Overview }) {
  const [isOpen, setOpen] = useState(false);
  const { markdown, pinLink, selectedCount } = overview;
  const saveReport = async () => download(await (await engine().session).report(), 'verification-report.json');
  return (
    <div class="stack">
      <div class="controls">
        <Copy text={markdown} class="button primary">
          Copy for review
        </Copy>
        {selectedCount > 0 && (
          <button type="button" class="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            Link with the files inside…
          </button>
        )}
        {pinLink && <Copy text={pinLink}>Copy link</Copy>}
        <button type="button" class="button" onClick={() => void saveReport()}>
          Download JSON
        </button>
      </div>
      {isOpen && <LinkWithEvidence overview={overview} />}
    </div>
  );
}
