import { useEffect, useState } from 'preact/hooks';
import { allOf, byteSize } from '../../lib/wording.ts';
import { siteAddress } from '../address.ts';
import { engine } from '../engine.ts';
import type { Detail } from '../protocol.ts';
import { Copy, download } from './copy.tsx';

function LinkWithFiles({ detail, pinLink }: { detail: Detail; pinLink: string }) {
  const [packed, setPacked] = useState<{ value: string } | { error: string }>();
  useEffect(() => {
    void engine().session.then(async (session) => setPacked(await session.packLink(detail.verdictId ?? '')));
  }, [detail]);
  if (!packed) return null;
  if ('error' in packed) return <p class="notice open">{packed.error}</p>;
  const link = `${pinLink}&files=${packed.value}`;
  const parts = ['the verdict', detail.intent && 'its intent', detail.manifest && 'its manifest'].filter(
    (part) => part !== undefined,
  );
  return (
    <div class="notice open stack">
      <p>
        This link holds {allOf(parts)}, in {byteSize(link.length)}.{' '}
        <strong>Whoever has the link can read {parts.length > 1 ? 'them' : 'it'}.</strong> No server gets the contents
        by the link being opened, but the place where you post it does.
      </p>
      <Copy text={link}>Copy link with files</Copy>
    </div>
  );
}

export function Share({ markdown, detail }: { markdown: string; detail?: Detail }) {
  const [isOpen, setOpen] = useState(false);
  const digest = detail?.intact ? detail.chain.verdict.digest : undefined;
  const pinLink = digest && siteAddress(`/verify/#verdict=${digest}`);
  const saveReport = async () => download(await (await engine().session).report(), 'verification-report.json');
  return (
    <div class="stack">
      <div class="controls">
        <Copy text={markdown} class="button primary">
          Copy for review
        </Copy>
        {pinLink && <Copy text={pinLink}>Copy link</Copy>}
        {pinLink && (
          <button type="button" class="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            Link with the files inside…
          </button>
        )}
        <button type="button" class="button" onClick={() => void saveReport()}>
          Download JSON
        </button>
      </div>
      {isOpen && detail && pinLink && <LinkWithFiles key={pinLink} detail={detail} pinLink={pinLink} />}
    </div>
  );
}
