// A verification and its diff as one file.
import { summarisedVerdict } from '../lib/report/standing-record.ts';
import { headlineText } from '../lib/report/statuses.ts';
import { summarise } from '../lib/report/summary.ts';
import type { Verification } from '../lib/report/verification.ts';
import { intentView } from '../lib/review/intent-view.ts';
import type { Review } from '../lib/review/review.ts';
import { isOk } from '../lib/rules/check.ts';
import { amount, shortDigest } from '../lib/wording.ts';
import { Change } from './Change.tsx';
import { Checks } from './Checks.tsx';
import { Fold } from './Fold.tsx';
import { Intent } from './Intent.tsx';
import { List } from './List.tsx';
import { NotVerified, Result } from './Result.tsx';
import { staticPage } from './static-page.tsx';
import { Name, ResultBadge, Tags, Definitions } from './text.tsx';

export function reviewPage(verification: Verification, review: Review, site?: string): string {
  const summary = summarise(verification);
  const { caveat, title, tone, digests } = summary;
  const intent = summarisedVerdict(verification)?.intent;
  const history = summary.histories.flatMap(({ entries }) => entries.toReversed());
  const content = (
    <>
      <Result summary={summary} review={review} />
      <Checks title="Problems" rows={summary.problems} />
      <Checks title="Differences" rows={summary.differences} />
      {!caveat && <Checks title="Not checked" rows={summary.notChecked} />}
      <Change review={review} />
      {intent && <Intent intent={intentView(intent)} />}
      {history.length > 0 && (
        <Fold title={`History (${amount(history.length)})`}>
          <List rows={history} class="rows tight">
            {({ result, time, file, digest, labels }) => (
              <div class="line">
                <ResultBadge result={result} />
                <Name>{[time, digest ? shortDigest(digest) : file].filter(Boolean).join('  ')}</Name>
                <Tags of={labels} />
              </div>
            )}
          </List>
        </Fold>
      )}
      <Fold title="Details">
        <NotVerified sentences={summary.notVerified} />
        <Definitions
          of={Object.fromEntries(digests.map(([name, digest]) => [name, <Name key={name}>{digest}</Name>]))}
        />
        <Checks title="Other files" rows={summary.otherFiles} />
        <Checks title="Checks that hold" rows={verification.checks.filter(isOk)} brief />
      </Fold>
      <p class="quiet">
        This file records one run of <code>ao-evidence</code>, and checks nothing when it is opened. Trust it as far as
        you trust where it came from.
      </p>
    </>
  );
  const status = headlineText(summary);
  return staticPage(content, { title: title ? `${status}: ${title}` : status, tone, site });
}
