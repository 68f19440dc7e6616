import type { Row } from '../lib/review/rows.ts';
import { count, visibleText } from '../lib/wording.ts';

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const;

interface RowsProps {
  rows: readonly Row[];
  /** Gives a line of the new side its id. */
  anchorOf?: (line: number) => string;
}

/** The numbers and the sign are drawn by the style sheet, so that copying takes only the code. */
export function Rows({ rows, anchorOf }: RowsProps) {
  return rows.map(({ kind, before, after, parts, cut, ending }, index) => {
    const Text = TAGS[kind];
    return (
      <div
        key={index}
        class={`row ${kind}`}
        id={after ? anchorOf?.(after) : undefined}
        data-before={before}
        data-after={after}
      >
        <Text>
          {parts.map((part, at) => (at % 2 === 1 ? <mark key={at}>{visibleText(part)}</mark> : visibleText(part)))}
          {cut && <small>{count(cut, 'more character')}</small>}
          {ending && <small>{ending}</small>}
        </Text>
      </div>
    );
  });
}
