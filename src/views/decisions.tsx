// Text in which the decision records that it names are links.
import type { ComponentChildren } from 'preact';
import { findDecisions, lookUpDecision, type DecisionIndex, type Mention } from '../lib/report/decisions.ts';
import { visibleText } from '../lib/wording.ts';
import { useSurface } from './surface.ts';
import { SiteLink } from './text.tsx';

/** Undefined for a record that the site lacks, which is most likely one of the project's own. */
function describe(index: DecisionIndex, mention: Mention) {
  const found = lookUpDecision(index, mention);
  if (found.kind === 'no-such-record') return undefined;
  const { title } = found.record;
  if (found.kind === 'no-such-clause') return { title, status: 'It has no such clause', isInForce: false };
  const { status, force } = found.kind === 'clause' ? found.clause : found.record;
  return {
    title: found.kind === 'clause' ? `${title}: ${found.clause.title}` : title,
    status,
    isInForce: force === 'in-force',
  };
}

function DecisionLink({ mention, children }: { mention: Mention; children: string }) {
  const { decisions } = useSurface();
  const known = decisions && describe(decisions, mention);
  if (decisions && !known) return children;
  return (
    <SiteLink path={mention.address} title={known && `${known.title} (${known.status})`}>
      {children}
    </SiteLink>
  );
}

/** Prose from a file. It must stand in an element of the class `prose`. */
export function WithDecisions({ children }: { children: string }) {
  const text = visibleText(children.replaceAll('\r\n', '\n'));
  const parts: ComponentChildren[] = [];
  let end = 0;
  for (const mention of findDecisions(text)) {
    parts.push(
      text.slice(end, mention.start),
      <DecisionLink mention={mention}>{text.slice(mention.start, mention.end)}</DecisionLink>,
    );
    end = mention.end;
  }
  return [...parts, text.slice(end)];
}

/** An intent's or a validator's words, in which backticks mark code. */
export function Words({ children }: { children: string }) {
  const parts = children.split(/(?<!`)`([^`]+)`(?!`)/);
  return (
    <bdi class="prose">
      {parts.map((part, index) => {
        const text = <WithDecisions>{part}</WithDecisions>;
        return index % 2 === 1 ? <code key={index}>{text}</code> : text;
      })}
    </bdi>
  );
}

/** Each record's title, and whether it still holds. Only the site itself knows those. */
export function Decisions({ mentions }: { mentions: readonly Mention[] }) {
  const { decisions } = useSurface();
  if (!decisions || mentions.length === 0) return null;
  return (
    <ul class="decisions stack" aria-label="Decisions named">
      {mentions.map((mention) => {
        const known = describe(decisions, mention);
        return (
          <li key={mention.address}>
            <DecisionLink mention={mention}>{mention.id + (mention.clause ? `#${mention.clause}` : '')}</DecisionLink>{' '}
            {known ? known.title : <span class="quiet">is not among this site’s records.</span>}{' '}
            {known && <span class={known.isInForce ? 'tag' : 'tag open'}>{known.status}</span>}
          </li>
        );
      })}
    </ul>
  );
}
