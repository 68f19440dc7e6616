import { useState } from 'preact/hooks';
import type { Origins } from '../../lib/ledger/origins.ts';
import { amount, count, shorten } from '../../lib/wording.ts';
import { Name } from '../../views/text.tsx';
import { useWorker } from '../state/worker.ts';
import type { Overview } from '../worker/overview.ts';
import { Digest } from './copy.tsx';

/** In pixels. The rows of nodes have the same height in the style sheet. */
const ROW = 40;
const GUTTER = 72;

/** One node to a row, the earliest on top, with an arc from each node to what it led to. */
function Graph({ origins, chosen, onChoose }: { origins: Origins; chosen: string; onChoose: (id: string) => void }) {
  const { nodes } = origins;
  const middleOf = (id: string) => (nodes.findIndex((node) => node.id === id) + 0.5) * ROW;
  return (
    <div class="origins">
      <svg width={GUTTER} height={nodes.length * ROW} aria-hidden="true">
        {origins.edges.map(({ earlier, later, line }) => {
          const [from, to] = [middleOf(earlier) + 5, middleOf(later) - 5];
          const bend = GUTTER - Math.min(90, 20 + Math.abs(to - from) / 3);
          return (
            <path key={line} d={`M${GUTTER} ${from}C${bend} ${from} ${bend} ${to} ${GUTTER} ${to}m-6-4 6 4-6 4`} />
          );
        })}
      </svg>
      <ol aria-label="Nodes, earliest first">
        {nodes.map(({ id, type }) => (
          <li key={id}>
            <button class="button small" aria-pressed={id === chosen} onClick={() => onChoose(id)}>
              {type} <Name>{shorten(id, 200)}</Name>
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}

export function Ledger({ index, name, records, tip, brokenAt, recentNodes }: Overview['ledgers'][number]) {
  const [chosen, setChosen] = useState(recentNodes[0] ?? '');
  // The last graph stays until the next is ready, so that the node which was pressed keeps the focus.
  const origins = useWorker((session) => session.origins(index, chosen), [index, chosen]);
  return (
    <section>
      <h2>Ledger</h2>
      <p class="quiet">
        <Name>{name}</Name>: the chain holds for {count(records, 'record')}
        {tip && [', up to the hash ', <Digest key="tip" value={tip} />]}.
        {brokenAt !== undefined && ` It breaks at line ${amount(brokenAt)}, and no record from there on is shown.`}
      </p>
      {records > 0 && (
        <label class="controls">
          What led to
          <input
            type="search"
            list={`nodes-${index}`}
            value={chosen}
            onChange={(event) => setChosen(event.currentTarget.value.trim())}
          />
          <datalist id={`nodes-${index}`}>
            {recentNodes.map((id) => (
              <option key={id} value={id} />
            ))}
          </datalist>
        </label>
      )}
      {records > 0 && origins?.nodes.length === 0 && (
        <p class="quiet">No record {brokenAt !== undefined && 'before the break '}names this node.</p>
      )}
      {origins && origins.nodes.length > 0 && (
        <>
          <Graph origins={origins} chosen={chosen} onChoose={setChosen} />
          <ul class="bullets" aria-label="Records">
            {origins.edges.map(({ line, record: { from_id, relation, to_id, trust_tier } }) => (
              <li key={line}>
                Line {line}: <Name>{shorten(from_id, 200)}</Name> {relation} <Name>{shorten(to_id, 200)}</Name> (
                {trust_tier})
              </li>
            ))}
          </ul>
          {origins.truncated && <p class="quiet">More lies behind these. Choose an earlier node to go on.</p>}
        </>
      )}
    </section>
  );
}
