import { amount } from '../../lib/wording.ts';
import type { Detail, Overview } from '../protocol.ts';
import { Answers } from './Answers.tsx';
import { Chain } from './Chain.tsx';
import { AllChecks, CheckItem, Checks } from './Checks.tsx';
import { History } from './History.tsx';
import { Intent } from './Intent.tsx';
import { Manifest } from './Manifest.tsx';
import { Paged } from './Paged.tsx';
import { Share } from './Share.tsx';
import { Verdict } from './Verdict.tsx';

interface ResultProps {
  overview: Overview;
  detail?: Detail;
}

interface FindingsProps extends ResultProps {
  onSelect: (verdictId: string) => void;
  onPin: (digest: string) => void;
}

/** What was found. It stands above the list of files. */
export function Findings({ overview, detail, onSelect, onPin }: FindingsProps) {
  const { steps, open, askedCount } = overview;
  const digest = detail && (askedCount > 1 || !detail.asked) ? detail.chain.verdict.digest : undefined;
  // Where the picture of the chain already asks for all that is lacking, the list would only repeat it.
  const addsToPicture =
    !detail || Object.values(detail.chain).some(({ link }) => link === 'partial') || overview.subjectIsUnclear;
  return (
    <>
      <Answers overview={overview} />
      <Share markdown={overview.markdown} detail={detail} />
      {steps.total > 1 && (
        <History
          steps={steps}
          selectedId={detail?.verdictId}
          onSelect={onSelect}
          onPin={digest ? () => onPin(digest) : undefined}
        />
      )}
      {detail && !detail.asked && (
        <p class="notice">
          The verdict shown below is not the one in question, and has no effect on the answers above.
        </p>
      )}
      {detail && <Chain chain={detail.chain} />}
      <Checks title="Problems" listing={overview.problems} of="problems" />
      <Checks title="Differences" listing={overview.differences} of="differences" filterable />
      <Checks title="Could not be used" listing={overview.refusals} of="inputs" />
      <Checks
        title="Outside the question"
        listing={overview.asides}
        of="asides"
        lead="These files have no effect on the answers."
      />
      {open.total > 0 && (
        <details open={addsToPicture}>
          <summary>Not checked ({amount(open.total)})</summary>
          <Paged listing={open} of="open checks">
            {(check) => <CheckItem check={check} />}
          </Paged>
        </details>
      )}
    </>
  );
}

/** The evidence itself, laid out for reading. */
export function Documents({ overview, detail }: ResultProps) {
  return (
    <>
      {detail?.verdict && <Verdict verdict={detail.verdict} detail={detail} />}
      {detail?.intent && <Intent intent={detail.intent} />}
      {detail?.manifest && <Manifest manifest={detail.manifest} title="The manifest" />}
      {overview.otherManifests.map((manifest) => (
        <Manifest key={manifest.entries.id} manifest={manifest} title="Another manifest" />
      ))}
      <AllChecks listing={overview.checks} />
    </>
  );
}
