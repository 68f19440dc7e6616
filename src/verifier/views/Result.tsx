import { amount } from '../../lib/wording.ts';
import { sitePath } from '../address.ts';
import type { Detail, Overview } from '../protocol.ts';
import { Chain } from './Chain.tsx';
import { CheckList, Checks } from './Checks.tsx';
import { Fold } from './Fold.tsx';
import { History } from './History.tsx';
import { Intent } from './Intent.tsx';
import { Ledger } from './Ledger.tsx';
import { Manifest } from './Manifest.tsx';
import { Prose } from './text.tsx';
import { Verdict } from './Verdict.tsx';

interface ResultProps {
  overview: Overview;
  detail?: Detail;
}

interface FindingsProps extends ResultProps {
  onSelect: (verdictId: string) => void;
  onPin: (digest: string) => void;
}

/** What the summary has no room for, and a reviewer may have to act on. */
export function Findings({ overview, detail, onSelect, onPin }: FindingsProps) {
  const { summary, history, notChecked, selectedCount, ledgers } = overview;
  const digest = detail && (selectedCount > 1 || !detail.selected) ? detail.chain.verdict.digest : undefined;
  return (
    <>
      <Checks title="Problems" listing={overview.problems} of="problems" />
      <Checks title="Differences" listing={overview.differences} of="differences" filterable />
      {history.total > 1 && (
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
      <Checks
        title="Other files"
        listing={overview.otherFiles}
        of="other files"
        lead="These do not change the result."
      />
      {notChecked.total > 0 && (
        <Fold title={`Not checked (${amount(notChecked.total)})`} isNeeded={overview.hasAdvice}>
          <CheckList listing={notChecked} of="open checks" />
        </Fold>
      )}
      {summary.notVerified.length > 0 && (
        <Fold title="Not verified" isNeeded>
          <ul class="bullets" aria-label="Not verified">
            {summary.notVerified.map((sentence) => (
              <li key={sentence}>
                <Prose>{sentence}</Prose>
              </li>
            ))}
          </ul>
          <a class="quiet" href={sitePath('/guides/what-verification-proves/')} target="_blank">
            What verification proves
          </a>
        </Fold>
      )}
    </>
  );
}

/** The evidence itself, folded away. */
export function Documents({ overview, detail }: ResultProps) {
  const { checks, otherManifests } = overview;
  return (
    <>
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
      {detail?.intent && (
        <Fold title="The intent">
          <Intent intent={detail.intent} />
        </Fold>
      )}
      {detail?.manifest && (
        <Fold title="The manifest" isNeeded={!detail.verdict}>
          <Manifest manifest={detail.manifest} />
        </Fold>
      )}
      {otherManifests.map((manifest) => (
        <Fold key={manifest.entries.id} title="Another manifest">
          <Manifest manifest={manifest} />
        </Fold>
      ))}
      <Fold title={`Every check (${amount(checks.total)})`}>
        <CheckList listing={checks} of="checks" filterable brief />
      </Fold>
    </>
  );
}
