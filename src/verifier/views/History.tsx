import type { HistoryEntry } from '../../lib/report/history.ts';
import { shortDigest } from '../../lib/wording.ts';
import { Lines } from '../../views/Line.tsx';
import { List } from '../../views/List.tsx';
import type { Detail } from '../worker/detail.ts';
import type { Overview } from '../worker/overview.ts';
import { Digest } from './copy.tsx';
import { Name, Prose, ResultBadge, Tags } from '../../views/text.tsx';

interface HistoryProps {
  history: Overview['history'];
  detail?: Detail;
  onSelect: (id: string) => void;
  /** Absent where the verdict being read is the only one that counts already. */
  onPin?: () => void;
}

function Step({ entry, detail, onSelect }: { entry: HistoryEntry; detail?: Detail; onSelect: () => void }) {
  const { id, result, time, digest, file, labels, newIntent, follows } = entry;
  const isRead = detail?.verdictId === id;
  return (
    <div class="step">
      <div class="line">
        <ResultBadge result={result} />
        <Name>{time ?? file}</Name>
        <Tags of={labels} />
        {digest && <Digest value={digest} />}
        <button
          type="button"
          class="button small"
          aria-pressed={isRead}
          aria-label={`Read ${digest ? shortDigest(digest) : file}`}
          onClick={onSelect}
        >
          Read
        </button>
      </div>
      {(newIntent ?? follows.length > 0) && (
        <p class="quiet">
          {newIntent && [
            <strong key="changed">The intent changed: </strong>,
            <Prose key="title">{newIntent}</Prose>,
            '. ',
          ]}
          {follows.length > 0 && `Its intent quotes verdict ${follows.map(shortDigest).join(', ')}`}
        </p>
      )}
      {isRead && !detail.isSummarised && <Lines rows={detail.lines} of="lines of this verdict" />}
    </div>
  );
}

export function History({ history, detail, onSelect, onPin }: HistoryProps) {
  return (
    <section>
      <h2>History</h2>
      <p class="quiet">Latest first, grouped by intent. The sections below show the verdict being read.</p>
      <List rows={history} of="verdicts" class="history">
        {(entry, previous) => (
          <>
            {entry.group !== previous?.group && (
              <h3>
                <Prose>{entry.title}</Prose>
              </h3>
            )}
            <Step entry={entry} detail={detail} onSelect={() => onSelect(entry.id)} />
          </>
        )}
      </List>
      {onPin && (
        <p>
          <button type="button" class="button" onClick={onPin}>
            Check only the verdict being read
          </button>
        </p>
      )}
    </section>
  );
}
