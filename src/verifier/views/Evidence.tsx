// What only the verifier adds to a result's sections: the choice of a verdict and the documents.
import type { HistoryEntry } from '../../lib/report/history.ts';
import { shortDigest } from '../../lib/wording.ts';
import { Details } from '../../views/Findings.tsx';
import { Fold } from '../../views/Fold.tsx';
import { History } from '../../views/History.tsx';
import { Lines } from '../../views/Line.tsx';
import type { Detail } from '../worker/detail.ts';
import type { Overview } from '../worker/overview.ts';
import { Chain } from './Chain.tsx';
import { Manifest } from './Manifest.tsx';
import { Verdict } from './Verdict.tsx';

interface EvidenceProps {
  overview: Overview;
  detail?: Detail;
}

interface VerdictChoiceProps extends EvidenceProps {
  onSelect: (verdictId: string) => void;
  onPin: (digest: string) => void;
}

/** The history, in which the visitor chooses the verdict to read. */
export function VerdictChoice({ overview, detail, onSelect, onPin }: VerdictChoiceProps) {
  const pin = detail && (overview.selectedCount > 1 || !detail.selected) && detail.chain.verdict.digest;
  function controlsOf({ id, digest, file }: HistoryEntry) {
    const isRead = detail?.verdictId === id;
    return (
      <>
        <button
          class="button small"
          aria-pressed={isRead}
          aria-label={`Read ${digest ? shortDigest(digest) : file}`}
          onClick={() => onSelect(id)}
        >
          Read
        </button>
        {isRead && !detail.isSummarised && <Lines rows={detail.lines} of="lines of this verdict" />}
      </>
    );
  }
  return (
    <History rows={overview.history} controlsOf={controlsOf}>
      {pin && (
        <p>
          <button class="button" onClick={() => onPin(pin)}>
            Check only the verdict being read
          </button>
        </p>
      )}
    </History>
  );
}

export function Documents({ overview, detail }: EvidenceProps) {
  const isManifestAlone = detail?.manifest !== undefined && !detail.verdict;
  return (
    <Details {...overview} isNeeded={isManifestAlone}>
      {detail && (
        <Fold title="Digests">
          <Chain {...detail.chain} />
        </Fold>
      )}
      {detail?.verdict && (
        <Fold title="The verdict">
          <Verdict verdict={detail.verdict} detail={detail} />
        </Fold>
      )}
      {detail?.manifest && (
        <Fold title="The manifest" isNeeded={isManifestAlone}>
          <Manifest {...detail.manifest} />
        </Fold>
      )}
      {overview.otherManifests.map((manifest) => (
        <Fold key={manifest.entries.id} title="Another manifest">
          <Manifest {...manifest} />
        </Fold>
      ))}
    </Details>
  );
}
