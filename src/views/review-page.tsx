// A verification and its diff as one file.
import { historyRows } from '../lib/report/history.ts';
import { summarisedVerdict } from '../lib/report/standing-record.ts';
import { headlineText } from '../lib/report/statuses.ts';
import { summarise } from '../lib/report/summary.ts';
import type { Verification } from '../lib/report/verification.ts';
import { intentView } from '../lib/review/intent-view.ts';
import type { Review } from '../lib/review/review.ts';
import { Details, Findings } from './Findings.tsx';
import { History } from './History.tsx';
import { Result } from './Result.tsx';
import { staticPage } from './static-page.tsx';
import type { Surface } from './surface.ts';
import { Name, Definitions } from './text.tsx';

export function reviewPage(verification: Verification, review: Review, surface?: Surface): string {
  const summary = summarise(verification);
  const { caveat, title, tone, digests } = summary;
  const intent = summarisedVerdict(verification)?.intent;
  const content = (
    <>
      <Result summary={summary} review={review} />
      <Findings {...summary} review={review} intent={intent && intentView(intent)} hasAdvice={!caveat}>
        <History rows={historyRows(summary.histories)} />
      </Findings>
      <Details {...summary} checks={verification.checks}>
        <Definitions
          of={Object.fromEntries(digests.map(([name, digest]) => [name, <Name key={name}>{digest}</Name>]))}
        />
      </Details>
      <p class="quiet">
        This file records one run of <code>ao-evidence</code>, and checks nothing when it is opened. Trust it as far as
        you trust where it came from.
      </p>
    </>
  );
  const status = headlineText(summary);
  return staticPage(content, { title: title ? `${status}: ${title}` : status, tone, ...surface });
}
