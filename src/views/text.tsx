import type { ComponentChildren } from 'preact';
import type { Result } from '../lib/contracts/fields.ts';
import { onSite } from '../lib/report/decisions.ts';
import { RESULT_MARKS, type Mark } from '../lib/report/summary-line.ts';
import { ruleAddress, type RuleId } from '../lib/rules/table.ts';
import { amount, visibleLine, visibleText } from '../lib/wording.ts';
import { useSurface } from './surface.ts';

/** `fair`: good as far as it goes. */
export type Tone = 'good' | 'fair' | 'bad' | 'open' | 'none';

const TICK = 'm4.5 8.3 2.4 2.4 4.6-5';

const SHAPES: Record<Tone, string> = {
  good: TICK,
  fair: TICK,
  bad: 'm5.3 5.3 5.4 5.4m0-5.4-5.4 5.4',
  open: 'M4.8 8h.01M8 8h.01M11.2 8h.01',
  none: 'M5 8h6',
};

/** Each tone has its own shape, and always stands beside words that say the same. */
export function Icon({ tone }: { tone: Tone }) {
  return (
    <svg class={`icon ${tone}`} viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="7.2" stroke-dasharray={tone === 'fair' ? '1 2.77' : undefined} />
      <path d={SHAPES[tone]} />
    </svg>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: string }) {
  return (
    <span class={`badge ${tone}`}>
      <Icon tone={tone} />
      {children}
    </span>
  );
}

export const MARK_TONES: Record<Mark, Tone> = { pass: 'good', fail: 'bad', open: 'open' };

/** A verdict that is not intact has no result. */
export const ResultBadge = ({ result }: { result?: Result }) => (
  <Badge tone={result ? MARK_TONES[RESULT_MARKS[result]] : 'bad'}>{result ?? 'not intact'}</Badge>
);

export const Tally = ({ of }: { of: { length: number } }) => <span class="tally">{amount(of.length)}</span>;

/** Terms and their values. A term with no value is left out. */
export function Definitions({ of }: { of: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(of).map(([term, value]) => value && [<dt key="term">{term}</dt>, <dd key="value">{value}</dd>])}
    </dl>
  );
}

/** Each label that is set, as a tag. */
export function Tags({ of }: { of: readonly (string | false | undefined)[] }) {
  return of.map(
    (label) =>
      label && (
        <span key={label} class="tag">
          {label}
        </span>
      ),
  );
}

/** A name, path or reference from a file. */
export const Name = ({ children }: { children: string }) => <bdi class="name">{visibleLine(children)}</bdi>;

/** A value that may be a digest, such as what a check expected or found. */
export function Value({ value }: { value: string }) {
  const { Digest } = useSurface();
  return Digest && /^[0-9a-f]{64}$/.test(value) ? <Digest value={value} /> : <Name>{value}</Name>;
}

/** Prose from a file. */
export const Prose = ({ children }: { children: string }) => (
  <bdi class="prose">{visibleText(children.replaceAll('\r\n', '\n'))}</bdi>
);

/** Our own advice, in which backticks mark code. */
export function Hint({ children }: { children: string }) {
  return children.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** It opens beside the verifier, because leaving the page would lose the files. With no site, it is only its text. */
export function SiteLink({
  path,
  children,
  ...rest
}: {
  path: string;
  class?: string;
  title?: string;
  children: ComponentChildren;
}) {
  const { site } = useSurface();
  if (site === undefined) return <span {...rest}>{children}</span>;
  return (
    <a {...rest} href={onSite(site, path)} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

export const RuleLink = ({ rule }: { rule: RuleId }) => (
  <SiteLink class="rule" path={ruleAddress(rule)}>
    {rule}
  </SiteLink>
);
