import { amount, shortDigest } from '../../lib/wording.ts';
import type { Listing, StepRow } from '../protocol.ts';
import { Digest } from './copy.tsx';
import { Paged } from './Paged.tsx';
import { Badge, Name, Prose, RESULT_TONES } from './text.tsx';

interface HistoryProps {
  steps: Listing<StepRow>;
  selectedId?: string;
  onSelect: (id: string) => void;
  /** Absent where the verdict being read is the whole question already. */
  onPin?: () => void;
}

function Step({ step, isSelected, onSelect }: { step: StepRow; isSelected: boolean; onSelect: () => void }) {
  const { result, time, digest, file, coversSubject, asked, newIntent, follows } = step;
  return (
    <div class="step">
      <div class="line">
        <Badge tone={result ? RESULT_TONES[result] : 'bad'}>{result ?? 'not intact'}</Badge>
        <Name>{result && time ? time : file}</Name>
        {coversSubject && <span class="tag strong">covers the files at hand</span>}
        {!asked && <span class="tag">history only</span>}
        {digest && <Digest value={digest} />}
        <button
          type="button"
          class="button small"
          aria-pressed={isSelected}
          aria-label={`Read ${digest ? shortDigest(digest) : file}`}
          onClick={onSelect}
        >
          Read
        </button>
      </div>
      {(newIntent ?? follows.length > 0) && (
        <p class="quiet">
          {newIntent && [
            <strong key="changed">The acceptance changed: </strong>,
            <Prose key="title">{newIntent}</Prose>,
            '. ',
          ]}
          {follows.length > 0 && `Its intent quotes verdict ${follows.map(shortDigest).join(', ')}`}
        </p>
      )}
    </div>
  );
}

export function History({ steps, selectedId, onSelect, onPin }: HistoryProps) {
  return (
    <section>
      <h2>
        Verdicts <span class="tally">{amount(steps.total)}</span>
      </h2>
      <p class="quiet">
        Grouped by intent, each story oldest first. The chain and the sections below show the one being read.
      </p>
      <Paged listing={steps} of="verdicts" class="stories">
        {(step, previous) => (
          <>
            {step.story !== previous?.story && (
              <h3>
                <Prose>{step.heading}</Prose>
              </h3>
            )}
            <Step step={step} isSelected={step.id === selectedId} onSelect={() => onSelect(step.id)} />
          </>
        )}
      </Paged>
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
