import { compared, extra, file } from '../kit/index.ts';

const README = file('README');

/** The manifest excludes `pattern` and lists none of these paths, so exactly those that are `kept` are extra. */
function pattern(name: string, pattern: string, lesson: string, skipped: string[], kept: string[]) {
  const added = [...skipped, ...kept].map((path) => file(path));
  const inputs = compared([README], [README, ...added], { roots: ['.'], exclusions: [pattern] });
  return extra.fails(`pattern-${name}`, `Excluding ${pattern}: ${lesson}`, inputs, { paths: kept });
}

export default [
  pattern(
    'plain',
    'build',
    'a plain path covers its subtree, from the top only',
    ['build/a', 'build/b/c'],
    ['builds/a', 'a/build/b'],
  ),
  pattern(
    'star',
    '*.log',
    'the star crosses / and matches a leading dot',
    ['a.log', 'a/b.log', '.log', '.a.log'],
    ['a.logs', 'alog'],
  ),
  pattern('double-star', '**/*.log', 'the slash must be there', ['a/b.log', 'a/b/c.log'], ['b.log']),
  pattern('middle-double-star', 'a/**/z', 'both slashes must be there', ['a/b/z', 'a/b/c/z'], ['a/z']),
  pattern(
    'folder',
    '**/__pycache__',
    'a folder that matches is skipped whole',
    ['a/__pycache__/x.pyc'],
    ['__pycache__/x.pyc'],
  ),
  pattern('anchored', 'b*', 'the whole path must match', ['b', 'bin/x'], ['a/b', 'ab']),
  pattern('case', '*.LOG', 'letter case counts', ['a.LOG'], ['b.log']),
  pattern('star-newline', 'a*z', 'the star crosses a newline, and a final one is not ignored', ['a\nz'], ['az\n']),
  pattern('question', 'a?z', 'one character, which may be / or a newline', ['abz', 'a/z', 'a\nz'], ['az', 'abbz']),
  pattern(
    'code-point',
    '?.txt',
    'one code point, not one byte, UTF-16 unit or glyph',
    ['🙂.txt', '\u00e9.txt'],
    ['a\u0301.txt'],
  ),
  pattern('two-code-points', '??.txt', 'an emoji is not two characters', ['ab.txt'], ['🙂.txt']),
  pattern('range', '[a-c].js', 'a range', ['a.js', 'c.js'], ['d.js', 'B.js', '-.js']),
  pattern('astral-range', '[😀-🙂].js', 'a range of code points', ['😎.js'], ['🙃.js']),
  pattern('negation', '[!a].js', '! negates', ['b.js', '!.js'], ['a.js']),
  pattern('negation-slash', 'a[!b]c', 'a negated set matches /', ['a/c'], ['abc']),
  pattern('caret', '[^a].js', '^ does not negate', ['a.js', '^.js'], ['b.js']),
  pattern('first-bracket', '[]a].js', 'a first ] is a member', ['].js', 'a.js'], ['a].js']),
  pattern('negated-bracket', '[!]].js', 'a ] after ! is a member', ['a.js'], ['].js']),
  pattern('last-hyphen', '[a-].js', 'a last - is a member', ['a.js', '-.js'], ['b.js']),
  pattern('reversed-range', '[z-a].js', 'a reversed range matches nothing', [], ['a.js', 'm.js', 'z.js', '-.js']),
  pattern('unclosed', '[a*', 'an unclosed [ is literal', ['[a', '[ab'], ['a', 'ab']),
  pattern('escaped-star', 'a[*]', 'a set makes * literal', ['a*'], ['ab']),
  pattern('own-name', '[id].js', 'a pattern does not match its own spelling', ['i.js'], ['[id].js']),
  pattern('posix-class', '[[:digit:]]', 'there are no named classes', ['d]', ':]'], ['1']),
  pattern('braces', '*.{js,ts}', 'braces are plain text', ['a.{js,ts}'], ['a.js', 'a.ts']),
  pattern('regex', '(a|b)+.*', 'regular expression syntax is plain text', ['(a|b)+.x'], ['a.x', '(a|b)+x']),
  pattern('leading-bang', '!*.js', 'a leading ! is plain text', ['!a.js'], ['a.js', 'a.ts']),
  pattern(
    'many-stars',
    '*a*a*a*a*a*a*a*a*a*a*b',
    'matching must not backtrack without end',
    [`${'a'.repeat(10)}b`],
    ['a'.repeat(200)],
  ),
];
