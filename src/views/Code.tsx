import type { Colour } from '../lib/review/highlight.ts';
import { LONG_LINE, type Row } from '../lib/review/rows.ts';
import { asEscape, count } from '../lib/wording.ts';

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const;

/** Whatever draws nothing, moves other text or passes for a plain space. */
const INVISIBLE = /((?![\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** The frame tells such a character from an escape that the file itself has. */
const spelledOut = (text: string) =>
  text.split(INVISIBLE).map((piece, at) => (at % 2 === 1 ? <kbd key={at}>{asEscape(piece)}</kbd> : piece));

/** `offset` is where the text starts in its line. */
function coloured(text: string, offset: number, colours: readonly Colour[] = []) {
  let done = 0;
  const nodes = colours.map(([type, start, end]) => {
    const [from, to] = [Math.max(done, start - offset), Math.min(text.length, end - offset)];
    if (from >= to) return null;
    const plain = text.slice(done, from);
    done = to;
    return [
      spelledOut(plain),
      <i key={from} class={type}>
        {spelledOut(text.slice(from, to))}
      </i>,
    ];
  });
  return [nodes, spelledOut(text.slice(done))];
}

/** A part of a long line, with its middle left out. */
function shortened(text: string, isUnchanged: boolean) {
  const kept = isUnchanged ? 100 : 5000;
  if (text.length < 3 * kept) return spelledOut(text);
  const gap = count(text.length - 2 * kept, isUnchanged ? 'unchanged character' : 'character');
  return [spelledOut(text.slice(0, kept)), <small key="gap">{gap} left out</small>, spelledOut(text.slice(-kept))];
}

function LineText({ kind, before, parts, isMarked, colours }: Row) {
  const isLong = parts.join('').length > LONG_LINE;
  // A cited line with no earlier side to compare with may have changed anywhere.
  const isKnownSame = kind === 'same' && before !== undefined;
  let end = 0;
  return parts.map((part, at) => {
    end += part.length;
    const isInMark = at % 2 === 1;
    const text = isLong
      ? shortened(part, isMarked ? !isInMark : isKnownSame)
      : coloured(part, end - part.length, colours);
    return isInMark && part ? <mark key={at}>{text}</mark> : text;
  });
}

interface RowsProps {
  rows: readonly Row[];
  /** Gives a line of the new side its id. */
  anchorOf?: (line: number) => string;
}

/** The numbers and the sign are drawn by the style sheet, so that copying takes only the code. */
export function Rows({ rows, anchorOf }: RowsProps) {
  return rows.map((row, index) => {
    const { kind, before, after, note } = row;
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
          <LineText {...row} />
          {note && <small>{note}</small>}
        </Text>
      </div>
    );
  });
}
