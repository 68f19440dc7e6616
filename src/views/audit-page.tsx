// An audit as one file: the totals, the changes over time, what failed most, and each change's summary.
import { AUDIT_RESULTS, periodsOf, type Audit, type AuditedChange, type AuditResult } from '../lib/audit/audit.ts';
import { commitsOf, dayOf, headlineOf, remarksOf, whoOf } from '../lib/audit/wording.ts';
import { summarise } from '../lib/report/summary.ts';
import type { Review } from '../lib/review/review.ts';
import { amount, count } from '../lib/wording.ts';
import { Change } from './Change.tsx';
import { List } from './List.tsx';
import { Result } from './Result.tsx';
import { staticPage } from './static-page.tsx';
import css from './styles/audit.css?raw';
import { SurfaceContext, useSurface, type Surface } from './surface.ts';
import { Badge, Icon, Name, Prose, type Tone } from './text.tsx';

const TONES: Record<AuditResult, Tone> = { PASS: 'good', WAIVED: 'open', EXEMPT: 'none', UNJUDGED: 'bad' };
const MOST_LINES = 30;
const MOST_LINKED = 20;

const isWarned = ({ result, warnings }: AuditedChange) => result === 'PASS' && warnings.length > 0;
const anchorOf = ({ commits }: AuditedChange) => `change-${commits.at(-1) ?? ''}`;

function Totals({ audit }: { audit: Audit }) {
  const { totals, changes } = audit;
  const tone = TONES[(['UNJUDGED', 'WAIVED', 'PASS'] as const).find((result) => totals[result] > 0) ?? 'EXEMPT'];
  const unjudged = changes.filter(({ result }) => result === 'UNJUDGED').toReversed();
  return (
    <section class={`summary ${tone}`} aria-label="Result">
      <div class="banner stack">
        <h2>
          <span class="status">
            <Icon tone={tone} />
            <Prose>{headlineOf(audit)}</Prose>
          </span>
        </h2>
        {unjudged.slice(0, MOST_LINKED).map((change) => (
          <p key={anchorOf(change)} class="lead">
            <a href={`#${anchorOf(change)}`}>
              <Name>{commitsOf(change)}</Name>
            </a>{' '}
            <Prose>{change.title}</Prose>
          </p>
        ))}
        {unjudged.length > MOST_LINKED && <p class="lead">And {count(unjudged.length - MOST_LINKED, 'other')}.</p>}
        {changes.some(isWarned) && (
          <p class="notice open slim">{count(changes.filter(isWarned).length, 'change')} passed with a warning.</p>
        )}
      </div>
      <dl class="totals">
        {AUDIT_RESULTS.map((result) => (
          <div key={result}>
            <dt>
              <Badge tone={totals[result] > 0 ? TONES[result] : 'none'}>{result}</Badge>
            </dt>
            <dd>{amount(totals[result])}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function OverTime({ changes }: { changes: readonly AuditedChange[] }) {
  const { unit, periods } = periodsOf(changes);
  const most = Math.max(...periods.map(({ all }) => all));
  return (
    <section>
      <h2>Changes by {unit}</h2>
      <table class="over-time">
        {periods.map(({ label, totals }) => {
          const results = AUDIT_RESULTS.filter((result) => totals[result] > 0);
          return (
            <tr key={label}>
              <th scope="row">{label}</th>
              <td class="bars">
                {results.map((result) => (
                  <span key={result} class={TONES[result]} style={{ width: `${(100 * totals[result]) / most}%` }} />
                ))}
              </td>
              <td>
                {results.map((result) => (
                  <span key={result} class="count">
                    {amount(totals[result])} {result}
                  </span>
                ))}
              </td>
            </tr>
          );
        })}
      </table>
    </section>
  );
}

function FailedMost({ failures }: { failures: Audit['failed_most'] }) {
  return (
    <section>
      <h2>What failed most</h2>
      <List rows={failures} class="rows tight" empty="The evidence holds no finding and no failed check.">
        {({ kind, name, intents }) => (
          <div class="line">
            <span class="tag">{kind}</span>
            <Name>{name}</Name>
            <span class="quiet">{count(intents, 'intent')}</span>
          </div>
        )}
      </List>
    </section>
  );
}

function Audited({ change, review }: { change: AuditedChange; review?: Review }) {
  const { result, title, verification, commits } = change;
  const summary = verification && summarise(verification);
  const surface = useSurface();
  return (
    <details>
      <summary>
        <Badge tone={TONES[result]}>{result}</Badge>
        {isWarned(change) && <Badge tone="open">{count(change.warnings.length, 'warning')}</Badge>}
        <strong>
          <Prose>{title}</Prose>
        </strong>
        <span class="quiet when">
          {dayOf(change)} <Name>{commitsOf(change)}</Name>
        </span>
        <span class="quiet who">
          <Prose>{whoOf(change).join(' · ')}</Prose>
        </span>
        {remarksOf(change).map((remark) => (
          <span key={remark} class={`notice slim ${remark === change.reason ? 'bad' : 'open'}`}>
            <Prose>{remark}</Prose>
          </span>
        ))}
      </summary>
      {/* A browser opens a fold for a link to something inside it, but not for one to the fold itself. */}
      <p id={anchorOf(change)} class="quiet commits">
        {count(commits.length, 'commit')}: <Name>{commits.join(' ')}</Name>
      </p>
      {summary && (
        <div class="verifier" data-tone={summary.tone}>
          <SurfaceContext.Provider value={{ ...surface, idPrefix: `${anchorOf(change)}-` }}>
            <Result summary={summary} review={review} mostLines={MOST_LINES} />
            {review && <Change review={review} />}
          </SurfaceContext.Provider>
        </div>
      )}
    </details>
  );
}

/** `reviews` are the diffs of the latest changes that have a verdict. */
export function auditPage(audit: Audit, reviews: ReadonlyMap<AuditedChange, Review>, surface: Surface): string {
  const { changes } = audit;
  const content = (
    <>
      <Totals audit={audit} />
      {changes.length > 0 && (
        <>
          <OverTime changes={changes} />
          <FailedMost failures={audit.failed_most} />
          <section>
            <h2>Each change, latest first</h2>
            {changes.some((change) => change.verdict && !reviews.has(change)) && (
              <p class="quiet">Diffs are shown for the latest {count(reviews.size, 'change')} with a verdict.</p>
            )}
            <List rows={changes.toReversed()} class="rows tight audited" most={Infinity}>
              {(change) => <Audited change={change} review={reviews.get(change)} />}
            </List>
          </section>
        </>
      )}
    </>
  );
  // Each PASS had an exit 0 of its own, so it is green even beside a change that was not judged.
  return staticPage(content, { title: `Audit of ${audit.branch}`, tone: 'good', css, ...surface });
}
