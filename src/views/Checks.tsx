import { differenceOf } from '../lib/report/agreement.ts';
import { CAUSES } from '../lib/rules/causes.ts';
import type { Check, Status } from '../lib/rules/check.ts';
import { amount } from '../lib/wording.ts';
import { List } from './List.tsx';
import type { ListProps } from './surface.ts';
import { Badge, Hint, Name, Prose, RuleLink, Tally, Definitions, Value, type Tone } from './text.tsx';

const TONES: Record<Status, Tone> = { ok: 'good', failed: 'bad', unchecked: 'open' };

function CheckLocation({ file, path, line, column, pointer }: Check) {
  const name = pointer || !path ? file : path;
  return (
    <span class="place">
      {name && <Name>{name}</Name>}
      {line !== undefined && ` line ${amount(line)}${column ? `, column ${amount(column)}` : ''}`}
      {pointer && [' at ', <Name key="pointer">{pointer}</Name>]}
    </span>
  );
}

export function CheckItem({ check, brief }: { check: Check; brief?: boolean }) {
  const { rule, status, message, cause, expected, found, hint } = check;
  return (
    <div class="check stack">
      <div class="check-head">
        <Badge tone={TONES[status]}>{brief ? status : (differenceOf(check) ?? status)}</Badge>
        <CheckLocation {...check} />
        <RuleLink rule={rule} />
      </div>
      <p>
        <Prose>{message}</Prose>
      </p>
      {!brief && hint && (
        <Definitions
          of={{
            Cause: cause && <strong>{CAUSES[cause].title}</strong>,
            Expected: expected && <Value value={expected} />,
            Found: found && <Value value={found} />,
            'What to do': <Hint>{hint}</Hint>,
          }}
        />
      )}
    </div>
  );
}

type CheckListProps = Omit<ListProps<Check>, 'children'> & { brief?: boolean };

export function CheckList({ brief, ...list }: CheckListProps) {
  return <List {...list}>{(check) => <CheckItem check={check} brief={brief} />}</List>;
}

/** It draws nothing where the list is empty. */
export function Checks({ title, lead, ...list }: CheckListProps & { title: string; lead?: string }) {
  if (list.rows.length === 0) return null;
  return (
    <section>
      <h2>
        {title} <Tally of={list.rows} />
      </h2>
      {lead && <p class="quiet">{lead}</p>}
      <CheckList of={title.toLowerCase()} {...list} />
    </section>
  );
}
