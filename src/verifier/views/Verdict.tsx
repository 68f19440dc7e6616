import type { Result } from '../../lib/contracts/fields.ts';
import { describeEnding, hasPassed } from '../../lib/contracts/receipt-ending.ts';
import type { Receipt } from '../../lib/contracts/receipt-schema.ts';
import { byteSize, commandLine } from '../../lib/wording.ts';
import { List } from '../../views/List.tsx';
import { Badge, Name, Prose, ResultBadge, Tally, Definitions } from '../../views/text.tsx';
import type { Detail, VerdictView } from '../worker/detail.ts';
import { Digest } from './copy.tsx';
import { Strings } from './Paged.tsx';

function References({ rows }: { rows: VerdictView['references'] }) {
  if (rows.length === 0) return <p class="quiet">No evidence is cited.</p>;
  return (
    <List rows={rows} of="evidence references" class="bullets">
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

function Criteria({ rows, intact }: { rows: VerdictView['criteria']; intact: boolean }) {
  return (
    <List rows={rows} of="criteria">
      {({ id, result, reason, references, passage }) => (
        <div class={passage === undefined ? 'criterion' : 'criterion with-passage'}>
          <div class="check-head">
            <StatedResult result={result} intact={intact} />
            <h4>
              <Name>{id}</Name>
            </h4>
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
            <References rows={references} />
          </div>
        </div>
      )}
    </List>
  );
}

function VerdictFindings({ rows }: { rows: VerdictView['findings'] }) {
  if (rows.length === 0) return <p class="quiet">None.</p>;
  return (
    <List rows={rows} of="findings">
      {({ id, kind, summary, references }) => (
        <div class="stack">
          <div class="check-head">
            <h4>
              <Name>{id}</Name>
            </h4>
            {kind && (
              <span class="tag">
                <Prose>{kind}</Prose>
              </span>
            )}
          </div>
          <p>
            <Prose>{summary}</Prose>
          </p>
          <References rows={references} />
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
  const { criteria, findings, receipts, freshness } = verdict;
  return (
    <>
      <p>
        <StatedResult result={verdict.result} intact={intact} />
      </p>
      {!intact && <p class="notice bad">This verdict is not intact. What follows is only what the file says.</p>}
      <Definitions
        of={{
          'Judged at': stated(verdict.time),
          Author: stated(verdict.author),
          Validator: stated(verdict.validator),
          Freshness: freshness ? [`Attested by the ${freshness.source}, `, stated(freshness.attester)] : stated(null),
        }}
      />
      <h3>
        Criteria <Tally of={criteria} />
      </h3>
      {!intent && <p class="quiet">What each criterion asks is in the intent. Add it to read the two side by side.</p>}
      <Criteria rows={criteria} intact={intact} />
      <h3>Findings {findings.length > 0 && <Tally of={findings} />}</h3>
      <VerdictFindings rows={findings} />
      <div class="columns">
        <div class="stack">
          <h3>Checked by the validator</h3>
          <Strings rows={verdict.checked} of="checked items" />
        </div>
        <div class="stack">
          <h3>Not checked by the validator</h3>
          <Strings rows={verdict.notChecked} of="unchecked items" />
        </div>
      </div>
      <h3>Evidence</h3>
      <References rows={verdict.references} />
      {receipts.length > 0 && <h3>Check receipts</h3>}
      <List rows={receipts} of="receipts">
        {(receipt) => <CitedReceipt receipt={receipt} />}
      </List>
    </>
  );
}
