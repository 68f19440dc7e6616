// Text in which the decision records that it names are links.
import type { ComponentChildren } from 'preact';
import { describeDecision, findDecisions, mentionText, type Mention } from '../lib/report/decisions.ts';
import { visibleText } from '../lib/wording.ts';
import { useSurface } from './surface.ts';
import { Name, Prose, SiteLink } from './text.tsx';

function DecisionLink({ mention, children }: { mention: Mention; children: string }) {
  const { decisions = [] } = useSurface();
  const known = describeDecision(decisions, mention);
  if (!known || known.file) return children;
  return (
    <SiteLink path={mention.address} title={`${known.title} (${known.status})`}>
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

/** A project may have a record of its own with the same number, which the site cannot see. */
const ownerOf = ({ id }: Mention) => (id.startsWith('ADR') ? 'AgentOps’s record' : 'the site’s record');

/** Each record's title, and whether it still holds. */
export function Decisions({ mentions }: { mentions: readonly Mention[] }) {
  const { decisions } = useSurface();
  if (!decisions || mentions.length === 0) return null;
  return (
    <ul class="decisions stack" aria-label="Decisions named">
      {mentions.map((mention) => {
        const known = describeDecision(decisions, mention);
        return (
          <li key={mention.address}>
            <DecisionLink mention={mention}>{mentionText(mention)}</DecisionLink>{' '}
            {known ? <Prose>{known.title}</Prose> : <span class="quiet">is not among the known records.</span>}{' '}
            {known && (known.file ? <Name>{known.file}</Name> : <span class="quiet">({ownerOf(mention)})</span>)}{' '}
            {known && <span class={known.isInForce ? 'tag' : 'tag open'}>{visibleText(known.status)}</span>}
          </li>
        );
      })}
    </ul>
  );
}
