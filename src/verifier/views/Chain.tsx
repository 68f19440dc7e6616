import type { Link } from '../../lib/report/verification.ts';
import { Badge, Name, type Tone } from '../../views/text.tsx';
import type { ChainPart } from '../worker/chain.ts';
import type { Detail } from '../worker/detail.ts';
import { Digest } from './copy.tsx';

const STATES: Record<Link, [Tone, string]> = {
  holds: ['good', 'Holds'],
  broken: ['bad', 'Broken'],
  absent: ['none', 'Not supplied'],
  partial: ['fair', 'Holds in part'],
  other: ['open', 'Other content'],
};

function Part({ title, part: { link, file, digest, note, statedLocations = [] } }: { title: string; part: ChainPart }) {
  const [tone, state] = STATES[link];
  return (
    <li class={`part ${tone}`}>
      <h3>{title}</h3>
      <Badge tone={tone}>{state}</Badge>
      <p>{note}</p>
      {file && !file.includes(digest ?? '\0') && <Name>{file}</Name>}
      {digest && <Digest value={digest} />}
      {statedLocations.length > 0 && <p class="quiet">The verdict says it was at</p>}
      {statedLocations.map((reference) => (
        <Name key={reference}>{reference}</Name>
      ))}
    </li>
  );
}

/** Each joint takes the state of the part that it reaches from the verdict. */
function Joint({ to }: { to: ChainPart }) {
  return <li class={`joint ${STATES[to.link][0]}`} aria-hidden="true" />;
}

export function Chain({ intent, verdict, manifest, subject }: Detail['chain']) {
  return (
    <ol class="chain" aria-label="The chain">
      <Part title="Intent" part={intent} />
      <Joint to={intent} />
      <Part title="Verdict" part={verdict} />
      <Joint to={verdict.link === 'absent' ? verdict : manifest} />
      <Part title="Manifest" part={manifest} />
      <Joint to={subject} />
      <Part title="Subject" part={subject} />
    </ol>
  );
}
