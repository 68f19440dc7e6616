// The changed files, each with its diff.
import { useEffect, useMemo, useState } from 'preact/hooks';
import { SIDE_LIMITS } from '../lib/limits.ts';
import { CHANGE_WORDS, type ChangedFile } from '../lib/report/changed-files.ts';
import { type Block } from '../lib/review/blocks.ts';
import type { FileDiff, NoDiff, Review } from '../lib/review/review.ts';
import { amount, byteSize, count } from '../lib/wording.ts';
import { Rows } from './Code.tsx';
import { LazyFold } from './Fold.tsx';
import { fileAnchor, lineAnchor, openRowsOf } from './anchors.tsx';
import { useSurface } from './surface.ts';
import { Hint, Name, Tags } from './text.tsx';

const WHY_NOT_SHOWN: Record<NoDiff, string> = {
  'not-judged': 'Not shown: it is exempt, so no manifest lists it.',
  altered: 'Not shown: the link’s copy is not the file that was judged.',
  absent: 'Not shown: no copy with the judged bytes is at hand.',
  'not-in-link': 'Not shown: it was left out of the link, as too large or not text.',
  same: 'Its content is unchanged.',
  'no-before': 'Not shown: the earlier version is not at hand.',
  'too-large': `Not shown: it is larger than ${byteSize(SIDE_LIMITS.fileBytes)}.`,
  'too-long': 'Not shown: too many of its lines changed.',
  'left-out': 'Not shown: the change is too large to show whole.',
  binary: 'Not shown: it is not UTF-8 text.',
};

const HOW_TO_SEE =
  'To see the diff, ask for a link from `ao-evidence link BUNDLE --files`, or run `ao-evidence verify BUNDLE --root . --html FILE` in the repository.';

const isNotAtHand = ({ body }: FileDiff) => body.kind === 'absent' || body.kind === 'no-before';

function Counts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>) {
  return (
    <span class="counts">
      {added ? <span class="plus">+{amount(added)}</span> : null}{' '}
      {removed ? <span class="minus">−{amount(removed)}</span> : null}
    </span>
  );
}

export function FileHead({ file }: { file: Omit<FileDiff, 'body' | 'isOpen'> }) {
  const { path, from, change, kind, remark, isUnjudged } = file;
  const tags = [change !== 'modified' && CHANGE_WORDS[change], from && 'renamed', remark, kind === 'exempt' && kind];
  return (
    <span class="file-head">
      <Name>{from ? `${from} → ${path}` : path}</Name> {kind === 'test' && <span class="tag strong">test</span>}{' '}
      <Tags of={tags} /> {isUnjudged && <span class="tag open">not judged</span>} <Counts {...file} />
    </span>
  );
}

function DiffBlock({ block, position }: { block: Block; position: number }) {
  const { idPrefix = '' } = useSurface();
  if (block.kind === 'shown')
    return <Rows rows={block.rows} anchorOf={(line) => idPrefix + lineAnchor(position, line)} />;
  const { lines, rows } = block;
  const label = count(lines, 'unchanged line');
  if (!rows) return <p class="gap">{label}, left out</p>;
  return (
    <LazyFold class="unchanged" summary={label}>
      <Rows rows={rows} />
    </LazyFold>
  );
}

/** `isExplained`: the section has said already why files are not at hand. */
function File({ file, position, isExplained }: { file: FileDiff; position: number; isExplained: boolean }) {
  const { body, isOpen } = file;
  const { idPrefix = '' } = useSurface();
  const frame = { class: 'changed-file', id: idPrefix + fileAnchor(position) };
  if (body.kind !== 'diff') {
    return (
      <div {...frame}>
        <FileHead file={file} />
        {!(isExplained && isNotAtHand(file)) && (
          <p class={body.kind === 'altered' ? 'why bad' : 'why'}>{WHY_NOT_SHOWN[body.kind]}</p>
        )}
      </div>
    );
  }
  return (
    <LazyFold {...frame} isOpen={isOpen} summary={<FileHead file={file} />}>
      <div class="code">
        {body.blocks.length === 0 && <p class="gap">The file is empty.</p>}
        {body.blocks.map((block, index) => (
          <DiffBlock key={index} block={block} position={position} />
        ))}
      </div>
    </LazyFold>
  );
}

const LINES_AT_ONCE = 150;

function endOfStep(files: readonly FileDiff[], start: number): number {
  let [end, lines] = [start, 0];
  for (const file of files.slice(start)) {
    if (lines >= LINES_AT_ONCE) break;
    lines += 3 + openRowsOf(file).length;
    end++;
  }
  return end;
}

/** Where scripts run, it draws a few files in each frame, so that a long diff never holds up the page. */
function Files({ files }: Review) {
  // Preact does not draw a node again while it stays the same object.
  const nodes = useMemo(() => {
    const hasNoDiff = !files.some(({ body }) => body.kind === 'diff');
    return files.map((file, position) => (
      <File key={file.path} file={file} position={position} isExplained={hasNoDiff} />
    ));
  }, [files]);
  const [drawn, setDrawn] = useState(useSurface().isLive ? endOfStep(files, 0) : files.length);
  useEffect(() => setDrawn(endOfStep(files, drawn)), [files, drawn]);
  return nodes.slice(0, drawn);
}

function Rest({ rest, restCount }: Review) {
  const unlisted = restCount - rest.length;
  return (
    <LazyFold
      class="changed-file"
      summary={<span class="file-head">{count(restCount, 'more file')}, listed without a diff</span>}
    >
      <ul class="rest">
        {rest.map((file) => (
          <li key={file.path}>
            <FileHead file={file} />
          </li>
        ))}
        {unlisted > 0 && <li>And {count(unlisted, 'other')}, too many to list.</li>}
      </ul>
    </LazyFold>
  );
}

export function Change({ review }: { review: Review }) {
  const { files, restCount } = review;
  if (files.length === 0) return null;
  const isCounted = restCount === 0 && files.every(({ added, body }) => added !== undefined || body.kind === 'binary');
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + (file[side] ?? 0), 0);
  return (
    <section class="change" aria-label="The change">
      <h2>
        The change <span class="tally">{count(files.length + restCount, 'file')}</span>
        {isCounted && <Counts added={total('added')} removed={total('removed')} />}
      </h2>
      {review.differsFromSubject && (
        <p class="notice open slim">This is the change as it was judged. The files that it was compared with differ.</p>
      )}
      {files.some(isNotAtHand) && (
        <p class="quiet">
          <Hint>{HOW_TO_SEE}</Hint>
        </p>
      )}
      <Files {...review} />
      {restCount > 0 && <Rest {...review} />}
    </section>
  );
}
