import { byteSize, count } from '../../lib/wording.ts';
import type { Run } from '../state/run.ts';
import { Name } from './text.tsx';

export function announcement(run: Run): string {
  if (run.status !== 'done')
    return { idle: '', running: 'Checking.', cancelled: 'Cancelled.', crashed: 'The verifier stopped.' }[run.status];
  const { agreement, record } = run.overview.answers;
  return `Do the files agree? ${agreement.headline}. ${agreement.detail} The verdict records: ${record.headline}.`;
}

/** What stands in the result's place while there is none. */
export function Status({ run, onCancel, onRestart }: { run: Run; onCancel: () => void; onRestart: () => void }) {
  if (run.status === 'idle' || run.status === 'done') return null;
  const isRunning = run.status === 'running';
  return (
    <div class={`notice line ${run.status === 'crashed' ? 'bad' : ''}`}>
      {isRunning && <progress aria-label="Checking" />}
      <p>
        {run.status === 'cancelled' && 'Cancelled. Nothing was concluded, and what was hashed is kept.'}
        {run.status === 'crashed' && `The verifier stopped, and concluded nothing. ${run.message}`}
        {isRunning && !run.progress && 'Checking…'}
        {isRunning && run.progress && (
          <>
            Reading <Name>{run.progress.name}</Name>: {count(run.progress.files, 'file')} and{' '}
            {byteSize(run.progress.bytes)} done
          </>
        )}
      </p>
      <button type="button" class="button small" onClick={isRunning ? onCancel : onRestart}>
        {isRunning ? 'Cancel' : 'Start again'}
      </button>
    </div>
  );
}
