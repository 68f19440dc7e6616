// The card at the top of a result: the headline, the warnings, the lines, and who judged.
import type { ComponentChildren } from 'preact';
import { LIMITS_PAGE, warningText, type SummaryLine } from '../lib/report/summary-line.ts';
import type { Summary } from '../lib/report/summary.ts';
import type { Review } from '../lib/review/review.ts';
import { splitQuoted } from '../lib/wording.ts';
import { ChangedTests } from './ChangedTests.tsx';
import { Lines } from './Line.tsx';
import { DiffLink } from './anchors.tsx';
import { Decisions, Words } from './decisions.tsx';
import { useSurface, type ListRows } from './surface.ts';
import { Icon, Name, Prose, SiteLink, type Tone } from './text.tsx';
import { entryAddress, explainCommand } from '../lib/rules/entries.ts';

/** One of our own messages, in which a changed file's path leads to its diff. */
function Message({ children, review }: { children: string; review?: Review }) {
  return splitQuoted(children).map(({ text, isQuoted }, index) =>
    isQuoted ? (
      <DiffLink key={index} review={review} location={{ path: text }}>
        <Name>{text}</Name>
      </DiffLink>
    ) : (
      <Words key={index}>{text}</Words>
    ),
  );
}

function LearnMore({ ids }: { ids: string[] }) {
  const { site } = useSurface();
  const links = ids.map((id) => [
    ' ',
    <SiteLink key={id} class="name" path={entryAddress(id)}>
      {id}
    </SiteLink>,
  ]);
  return (
    <p class="quiet learn-more">To learn more: {site === undefined ? <code>{explainCommand(ids)}</code> : links}</p>
  );
}

interface ResultProps {
  summary: Omit<Summary, 'lines' | 'files' | 'problems' | 'differences' | 'notChecked' | 'otherFiles' | 'histories'> & {
    lines: ListRows<SummaryLine>;
  };
  review?: Review;
  /** In place of the summary's own tone. */
  look?: Tone;
  mostLines?: number;
  /** Buttons that follow the lead. */
  steps?: ComponentChildren;
  /** They follow the facts. */
  children?: ComponentChildren;
}

export function Result({ summary, review, look = summary.tone, mostLines, steps, children }: ResultProps) {
  const { headline, caveat, outcome, title, warnings, lead, notes, decisions, facts, digests, entries } = summary;
  const { site } = useSurface();
  const hasAlteredCopy = review?.files.some(({ body }) => body.kind === 'altered');
  return (
    <section class={`summary ${look}`} aria-label="Result" data-outcome={outcome}>
      <div class="banner stack">
        <h2>
          <span class="status">
            <Icon tone={caveat ? look : summary.tone} />
            {headline}
          </span>{' '}
          {caveat && <span class="caveat">{caveat} </span>}
          {title && <Prose>{title}</Prose>}
        </h2>
        {warnings.map((warning) => (
          <p key={warning.message} class="notice open warning">
            <strong>Warning:</strong> <Message review={review}>{warningText(warning)}</Message>
          </p>
        ))}
        <p class="lead">
          <Prose>{lead}</Prose>
        </p>
        {steps}
        {notes.map((note) => (
          <p key={note} class="notice open slim">
            <Prose>{note}</Prose>
          </p>
        ))}
        {entries.length > 0 && <LearnMore ids={entries} />}
        {hasAlteredCopy && (
          <p class="notice bad slim">The link holds source that is not what was judged. That source is not shown.</p>
        )}
      </div>
      <Lines rows={summary.lines} of="criteria, findings and checks" most={mostLines} review={review} />
      {review && <ChangedTests review={review} />}
      <Decisions mentions={decisions} />
      {facts.length > 0 && (
        <div class="provenance stack">
          <p>
            <Prose>{facts.join(' · ')}</Prose>
            {site !== undefined &&
              digests.length > 0 && [
                ' · ',
                <SiteLink key="limits" path={LIMITS_PAGE}>
                  what no verdict can show
                </SiteLink>,
              ]}
          </p>
          {children}
        </div>
      )}
    </section>
  );
}
