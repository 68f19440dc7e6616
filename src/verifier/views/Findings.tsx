import { amount } from '../../lib/wording.ts';
import type { Review } from '../../lib/review/review.ts';
import { Change } from '../../views/Change.tsx';
import { Intent } from '../../views/Intent.tsx';
import { NotVerified } from '../../views/Result.tsx';
import type { Detail } from '../worker/detail.ts';
import type { Overview } from '../worker/overview.ts';
import { Chain } from './Chain.tsx';
import { CheckList, Checks } from '../../views/Checks.tsx';
import { Fold } from '../../views/Fold.tsx';
import { History } from './History.tsx';
import { Ledger } from './Ledger.tsx';
import { Manifest } from './Manifest.tsx';
import { Verdict } from './Verdict.tsx';

interface ResultProps {
  overview: Overview;
  detail?: Detail;
}

interface FindingsProps extends ResultProps {
  review?: Review;
  onSelect: (verdictId: string) => void;
  onPin: (digest: string) => void;
}

/** What the summary has no room for, and a reviewer may have to act on. */
export function Findings({ overview, detail, review, onSelect, onPin }: FindingsProps) {
  const { history, notChecked, selectedCount, ledgers } = overview;
  const digest = detail && (selectedCount > 1 || !detail.selected) ? detail.chain.verdict.digest : undefined;
  return (
    <>
      <Checks title="Problems" rows={overview.problems} />
      <Checks title="Differences" rows={overview.differences} filterable />
      {review && <Change review={review} />}
      {history.length > 1 && (
        <History
          history={history}
          detail={detail}
          onSelect={onSelect}
          onPin={digest ? () => onPin(digest) : undefined}
        />
      )}
      {ledgers.map((ledger) => (
        <Ledger key={ledger.tip + ledger.name} ledger={ledger} />
      ))}
      <Checks title="Other files" rows={overview.otherFiles} lead="These do not change the result." />
      {detail?.intent && <Intent intent={detail.intent} />}
      {notChecked.length > 0 && (
        <Fold title={`Not checked (${amount(notChecked.length)})`} isNeeded={overview.hasAdvice}>
          <CheckList rows={notChecked} of="open checks" />
        </Fold>
      )}
    </>
  );
}

/** The evidence itself, folded away. */
export function Details({ overview, detail }: ResultProps) {
  const { summary, checks, otherManifests } = overview;
  const isManifestAlone = detail?.manifest !== undefined && !detail.verdict;
  return (
    <Fold title="Details" isNeeded={isManifestAlone}>
      {summary.notVerified.length > 0 && (
        <Fold title="Not verified" isNeeded>
          <NotVerified sentences={summary.notVerified} />
        </Fold>
      )}
      {detail && (
        <Fold title="Digests">
          <Chain chain={detail.chain} />
        </Fold>
      )}
      {detail?.verdict && (
        <Fold title="The verdict">
          <Verdict verdict={detail.verdict} detail={detail} />
        </Fold>
      )}
      {detail?.manifest && (
        <Fold title="The manifest" isNeeded={isManifestAlone}>
          <Manifest manifest={detail.manifest} />
        </Fold>
      )}
      {otherManifests.map((manifest) => (
        <Fold key={manifest.entries.id} title="Another manifest">
          <Manifest manifest={manifest} />
        </Fold>
      ))}
      <Fold title={`Every check (${amount(checks.length)})`}>
        <CheckList rows={checks} of="checks" filterable brief />
      </Fold>
    </Fold>
  );
}
