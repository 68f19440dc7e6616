import type { Outcome } from '../../lib/verification.ts';
import { sitePath } from '../address.ts';
import type { Overview } from '../protocol.ts';
import { Icon, Prose, RESULT_TONES, type Tone } from './text.tsx';

const OUTCOME_TONES: Record<Outcome, Tone> = {
  consistent: 'good',
  inconsistent: 'bad',
  incomplete: 'fair',
  unchecked: 'none',
};

export function Answers({ overview: { outcome, answers, refusals } }: { overview: Overview }) {
  const { agreement, record, limits } = answers;
  const tone = outcome === 'incomplete' && refusals.total > 0 ? 'open' : OUTCOME_TONES[outcome];
  // A green PASS beside files that disagree would be read as the result.
  const recordTone =
    !record.result || (outcome === 'inconsistent' && record.result === 'PASS') ? 'none' : RESULT_TONES[record.result];
  return (
    <section class="answers" aria-label="Result" data-outcome={outcome}>
      <div class={`answer ${tone}`}>
        <h2>Do the files agree?</h2>
        <p class="headline">
          <Icon tone={tone} />
          {agreement.headline}
        </p>
        <p>
          <Prose>{agreement.detail}</Prose>
        </p>
        <p class="outcome">
          Outcome: <code>{outcome}</code>
        </p>
      </div>
      <div class={`answer ${recordTone}`}>
        <h2>What does the verdict record?</h2>
        <p class="headline">
          <Icon tone={recordTone} />
          {record.headline}
        </p>
        <p>{record.detail}</p>
      </div>
      <div class="answer limits">
        <h2>What can no check show?</h2>
        <p>
          <strong>{limits.headline}.</strong> {limits.detail}{' '}
          <a href={sitePath('/guides/what-verification-proves/')} target="_blank">
            What this proves
          </a>
        </p>
        <p>
          <Prose>{limits.coverage}</Prose>
        </p>
      </div>
    </section>
  );
}
