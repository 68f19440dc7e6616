import { headlineText } from '../../lib/report/statuses.ts';
import type { Progress } from '../../lib/run-context.ts';
import { amount, byteSize, count } from '../../lib/wording.ts';
import { Name } from '../../views/text.tsx';
import type { RunState } from '../state/run.ts';

export function announcement(run: RunState): string {
  if (run.status !== 'done')
    return { idle: '', running: 'Checking.', cancelled: 'Cancelled.', crashed: 'The verifier stopped.' }[run.status];
  const { title, warnings, lead, notes } = run.overview;
  const warned = warnings.map(({ message }) => `Warning: ${message}`);
  return [`${headlineText(run.overview)}${title ? `: ${title}` : ''}.`, ...warned, lead, ...notes].join(' ');
}

function describeProgress({ files, bytes, totalFiles, totalBytes, fraction }: Progress): string {
  const filesDone = totalFiles ? `${amount(files)} of ${count(totalFiles, 'file')}` : count(files, 'file');
  const bytesDone = totalBytes ? `${byteSize(bytes)} of ${byteSize(totalBytes)}` : byteSize(bytes);
  return `${filesDone} and ${bytesDone} done${fraction === undefined ? '' : ` (${Math.floor(fraction * 100)}%)`}`;
}

/** What stands in the result's place while there is none. */
export function Status({ run, onCancel, onRestart }: { run: RunState; onCancel: () => void; onRestart: () => void }) {
  if (run.status === 'idle' || run.status === 'done') return null;
  const isRunning = run.status === 'running';
  const fraction = isRunning ? run.progress?.fraction : undefined;
  return (
    <div class={`notice line ${run.status === 'crashed' ? 'bad' : ''}`}>
      {isRunning && <progress key={fraction === undefined} aria-label="Checking" value={fraction} />}
      <p>
        {run.status === 'cancelled' && 'Cancelled. Nothing was concluded.'}
        {run.status === 'crashed' && `The verifier stopped, and concluded nothing. ${run.message}`}
        {isRunning && !run.progress && 'Checking…'}
        {isRunning && run.progress && (
          <>
            Reading <Name>{run.progress.name}</Name>: {describeProgress(run.progress)}
          </>
        )}
      </p>
      <button class="button small" onClick={isRunning ? onCancel : onRestart}>
        {isRunning ? 'Cancel' : 'Start again'}
      </button>
    </div>
  );
}
