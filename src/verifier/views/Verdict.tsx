import type { Result } from '../../lib/contracts/fields.ts';
import { describeEnding, hasPassed } from '../../lib/contracts/receipt-ending.ts';
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { byteSize, commandLine } from '../../lib/wording.ts';
import { List, Strings } from '../../views/List.tsx';
import { Badge, Name, Prose, ResultBadge, Tally, Definitions } from '../../views/text.tsx';
import type { Detail, VerdictView } from '../worker/detail.ts';
import { Digest } from './copy.tsx';

function References({ rows }: { rows: VerdictView['evidence_refs'] }) {
  return (
    <List rows={rows} of="evidence references" class="bullets" empty="No evidence is cited.">
      {({ text, file }) => (
        <>
          <Name>{text}</Name> {file && <Badge tone="good">file supplied, digest holds</Badge>}
        </>
      )}
    </List>
  );
}

/** A result is coloured only where the verdict is intact. Otherwise it is just what the file says. */
function StatedResult({ result, intact }: { result: Result; intact: boolean }) {
  return intact ? <ResultBadge result={result} /> : <Badge tone="none">{`says ${result}`}</Badge>;
}

/** A verdict's criteria, or its findings. */
function Judgments({ intact, ...list }: { rows: VerdictView['criteria']; of: string; intact: boolean }) {
  return (
    <List {...list} empty="None.">
      {({ id, result, class: kind, summary, reason = summary, evidence_refs, passage }) => (
        <div class={passage === undefined ? 'criterion' : 'criterion with-passage'}>
          <div class="check-head">
            {result && <StatedResult result={result} intact={intact} />}
            <h4>
              <Name>{id}</Name>
            </h4>
            {kind && (
              <span class="tag">
                <Prose>{kind}</Prose>
              </span>
            )}
          </div>
          {passage !== undefined && (
            <blockquote>
              <span class="label">In the intent</span>
              {passage === null ? <span class="quiet">No passage names this id.</span> : <Prose>{passage}</Prose>}
            </blockquote>
          )}
          <div class="stack">
            {reason && (
              <p>
                <Prose>{reason}</Prose>
              </p>
            )}
            <References rows={evidence_refs} />
          </div>
        </div>
      )}
    </List>
  );
}

function CitedReceipt({ receipt }: { receipt: Receipt }) {
  const output = (stream: Receipt['stdout']) => [
    `${byteSize(stream.bytes)}, `,
    <Digest key="digest" value={stream.sha256} />,
  ];
  return (
    <div class="stack">
      <div class="check-head">
        <Badge tone={hasPassed(receipt) ? 'good' : 'bad'}>{describeEnding(receipt)}</Badge>
        <Name>{commandLine(receipt.command)}</Name>
      </div>
      <Definitions
        of={{
          Ran: <Name>{`${receipt.started_at} to ${receipt.finished_at}`}</Name>,
          'On subject': <Digest value={receipt.subject_manifest_digest} />,
          Output: output(receipt.stdout),
          Errors: output(receipt.stderr),
        }}
      />
    </div>
  );
}

const stated = (value: string | null) =>
  value === null ? <span class="quiet">Not stated</span> : <Name>{value}</Name>;

export function Verdict({ verdict, detail: { intact, intent } }: { verdict: VerdictView; detail: Detail }) {
  const { criteria, findings, receipts, freshness_attestation: freshness } = verdict;
  return (
    <>
      <p>
        <StatedResult result={verdict.verdict} intact={intact} />
      </p>
      {!intact && <p class="notice bad">This verdict is not intact. What follows is only what the file says.</p>}
      <Definitions
        of={{
          'Judged at': stated(verdict.validated_at),
          Author: stated(verdict.author_context_id),
          Validator: stated(verdict.validator_context_id),
          Freshness: freshness
            ? [`Attested by the ${freshness.source}, `, stated(freshness.attester_identity)]
            : stated(null),
        }}
      />
      <h3>
        Criteria <Tally of={criteria} />
      </h3>
      {!intent && <p class="quiet">What each criterion asks is in the intent. Add it to read the two side by side.</p>}
      <Judgments of="criteria" rows={criteria} intact={intact} />
      <h3>Findings {findings.length > 0 && <Tally of={findings} />}</h3>
      <Judgments of="findings" rows={findings} intact={intact} />
      <div class="columns">
        <Strings title="Checked by the validator" rows={verdict.checked} of="checked items" />
        <Strings title="Not checked by the validator" rows={verdict.not_checked} of="unchecked items" />
      </div>
      <h3>Evidence</h3>
      <References rows={verdict.evidence_refs} />
      {receipts.length > 0 && <h3>Check receipts</h3>}
      <List rows={receipts} of="receipts">
        {(receipt) => <CitedReceipt receipt={receipt} />}
      </List>
    </>
  );
}
