// Syntax colours. They are only positions in a line, so a fault here cannot change the text that is shown.
import { parse, type ParsedLine, type TokenType } from 'sugar-high/core';
import { lang, languages } from 'sugar-high/lang';

export type Colour = [type: TokenType, start: number, end: number];

const COLOURED: TokenType[] = ['keyword', 'string', 'class', 'entity', 'comment'];

/** On hostile text the parser takes the square of its length, so it gets a piece at a time, and this long in all. */
const PIECE_CHARACTERS = { usual: 4000, most: 12_000 };
const MOST_MILLISECONDS = 1000;

function coloursIn(line?: ParsedLine): Colour[] | undefined {
  let end = 0;
  return line?.tokens.flatMap(({ type, value }): Colour[] => {
    end += value.length;
    return COLOURED.includes(type) && value.isWellFormed() ? [[type, end - value.length, end]] : [];
  });
}

/** For one review. Given a file, it returns the colours of a line by its number, and parses only the pieces asked for. */
export function highlighter() {
  let timeLeft = MOST_MILLISECONDS;
  return (path: string, lines: readonly string[]) => {
    const name = lang(path.replace(/^.*[./]/s, '').replace(/^[cm](?=[jt]s$)/, ''));
    const language = languages.find(({ id }) => id === name);
    let piece: { start: number; text: string; parsed?: readonly ParsedLine[] } = { start: 0, text: '' };
    const pieces = lines.map((line, at) => {
      // A blank line before one that is not indented is seldom inside a comment or a string.
      const isBreak = /^\S/.test(line) && !lines[at - 1]?.trim();
      if (piece.text.length > PIECE_CHARACTERS[isBreak ? 'usual' : 'most']) piece = { start: at, text: '' };
      piece.text += line.length > PIECE_CHARACTERS.usual ? '\n' : line;
      return piece;
    });
    return (line: number) => {
      const wanted = pieces[line - 1];
      if (!language || !wanted || timeLeft < 0) return undefined;
      const started = performance.now();
      wanted.parsed ??= parse(wanted.text, language.config).lines;
      timeLeft -= performance.now() - started;
      return coloursIn(wanted.parsed[line - 1 - wanted.start]);
    };
  };
}
