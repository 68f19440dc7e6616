// One criterion, finding or check, with its reason and the lines that it cites.
import type { ShownReference, Mark, SummaryLine } from '../lib/report/summary-line.ts';
import { keyOf } from '../lib/review/blocks.ts';
import type { Review } from '../lib/review/review.ts';
import { count, visibleText } from '../lib/wording.ts';
import { Rows } from './Code.tsx';
import { List } from './List.tsx';
import { DiffLink, placeOf } from './anchors.tsx';
import { Words } from './decisions.tsx';
import type { ListProps } from './surface.ts';
import { Icon, MARK_TONES, Name } from './text.tsx';

const MARK_WORDS: Record<Mark, string> = { pass: 'Passed', fail: 'Failed', open: 'Open' };
const MOST_EXCERPTS = 3;

function Reference({
  reference: { text, location, isMissing },
  review,
}: {
  reference: ShownReference;
  review?: Review;
}) {
  const lack = review && location && placeOf(review, location).lack;
  return (
    <span class="reference">
      <DiffLink review={review} location={location}>
        <Name>{text}</Name>
      </DiffLink>
      {isMissing && <span class="tag open">not found</span>}
      {lack && <span class="tag">{lack}</span>}
    </span>
  );
}

function Line({ line, review }: { line: SummaryLine; review?: Review }) {
  const { kind, mark, label, text, note, references = [], verbatim } = line;
  const quoted = references
    .flatMap((reference) => {
      const excerpt = reference.location && review?.excerpts.get(keyOf(reference.location));
      return excerpt ? { reference, excerpt } : [];
    })
    .slice(0, MOST_EXCERPTS);
  const others = references.filter((each) => !quoted.some(({ reference }) => reference === each));
  return (
    <div class="summary-line" data-kind={kind}>
      <Icon tone={MARK_TONES[mark]} />
      <p>
        <span class="sr-only">{MARK_WORDS[mark]}: </span>
        <Name>{label}</Name> <Words>{text}</Words>
      </p>
      {(note ?? others.length > 0) && (
        <p class="reason">
          {note && <Words>{note}</Words>}{' '}
          {others.map((reference) => [<Reference key={reference.text} reference={reference} review={review} />, ' '])}
        </p>
      )}
      {verbatim && <pre>{visibleText(verbatim)}</pre>}
      {quoted.map(({ reference, excerpt }) => (
        <figure key={reference.text} class="excerpt">
          <figcaption>
            <Reference reference={reference} review={review} />
            {!excerpt.isJudged && <span class="quiet"> not in the manifest</span>}
          </figcaption>
          <div class="code">
            <Rows rows={excerpt.rows} />
            {excerpt.more > 0 && <p class="gap">{count(excerpt.more, 'more line')}</p>}
          </div>
        </figure>
      ))}
    </div>
  );
}

export function Lines({ review, ...list }: Omit<ListProps<SummaryLine>, 'children'> & { review?: Review }) {
  return (
    <List {...list} class="summary-lines stack">
      {(line) => <Line line={line} review={review} />}
    </List>
  );
}
