import type { IntentView } from '../lib/review/intent-view.ts';
import { byteSize } from '../lib/wording.ts';
import { WithDecisions } from './decisions.tsx';
import { Fold } from './Fold.tsx';
import { Name } from './text.tsx';

export function Intent({ intent: { file, size, text, isCut } }: { intent: IntentView }) {
  return (
    <Fold title="The intent">
      <p class="quiet">
        <Name>{file}</Name>, {byteSize(size)}.{text === undefined && ' It is too large to show here.'}
        {isCut && ' Only its start is shown.'}
      </p>
      {text && (
        <div class="intent" tabIndex={0} role="group" aria-label="The intent’s text">
          <bdi class="prose">
            <WithDecisions>{text}</WithDecisions>
          </bdi>
        </div>
      )}
    </Fold>
  );
}
