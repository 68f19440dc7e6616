import { CAUSES } from '../../lib/rules/causes.ts';
import type { Status } from '../../lib/rules/check.ts';
import { amount } from '../../lib/wording.ts';
import type { CheckRow, Listing } from '../protocol.ts';
import { Value } from './copy.tsx';
import { Paged } from './Paged.tsx';
import { Badge, Hint, Name, Prose, RuleLink, type Tone } from './text.tsx';

const STATUSES: Record<Status, [Tone, string]> = {
  ok: ['good', 'ok'],
  failed: ['bad', 'failed'],
  unchecked: ['open', 'unchecked'],
};

function Place({ check: { file, path, line, column, pointer } }: { check: CheckRow }) {
  const name = pointer || !path ? file : path;
  return (
    <span class="place">
      {name && <Name>{name}</Name>}
      {line !== undefined && ` line ${amount(line)}${column ? `, column ${amount(column)}` : ''}`}
      {pointer && [' at ', <Name key="pointer">{pointer}</Name>]}
    </span>
  );
}

export function CheckItem({ check, brief }: { check: CheckRow; brief?: boolean }) {
  const { rule, status, group, message, cause, expected, found, hint } = check;
  const [tone, word] = STATUSES[status];
  const fact = (term: string, value: preact.ComponentChildren) => [
    <dt key="term">{term}</dt>,
    <dd key="value">{value}</dd>,
  ];
  return (
    <div class="check">
      <div class="check-head">
        <Badge tone={tone}>{status === 'failed' && group && !brief ? group : word}</Badge>
        <Place check={check} />
        <RuleLink rule={rule} />
      </div>
      <p>
        <Prose>{message}</Prose>
      </p>
      {!brief && hint && (
        <dl class="facts">
          {cause && fact('Cause', <strong>{CAUSES[cause].title}</strong>)}
          {expected && fact('Expected', <Value value={expected} />)}
          {found && fact('Found', <Value value={found} />)}
          {fact('What to do', <Hint>{hint}</Hint>)}
        </dl>
      )}
    </div>
  );
}

interface ListProps {
  listing: Listing<CheckRow>;
  of: string;
  filterable?: boolean;
  brief?: boolean;
}

export function CheckList({ brief, ...list }: ListProps) {
  return <Paged {...list}>{(check) => <CheckItem check={check} brief={brief} />}</Paged>;
}

/** Nothing where the list is empty. */
export function Checks({ title, lead, ...list }: ListProps & { title: string; lead?: string }) {
  if (list.listing.total === 0) return null;
  return (
    <section>
      <h2>
        {title} <span class="tally">{amount(list.listing.total)}</span>
      </h2>
      {lead && <p class="quiet">{lead}</p>}
      <CheckList {...list} />
    </section>
  );
}
