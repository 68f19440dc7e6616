// A change as a patch, and its counts of lines. No attribute of the project's can hide a text file from either.
import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../lib/collections.ts';
import { COMMAND_COPY_FILE } from '../../lib/contracts/store-layout.ts';
import { isRegular, type Difference, type PathEntry } from '../../lib/policy/change.ts';
import { byteSize, visibleLine } from '../../lib/wording.ts';
import { asOptions, fieldsOf } from './command.ts';
import type { ScratchObjects } from './scratch.ts';

/** Git needs many times a file's size to compare its lines, and nobody reads such a diff. */
const MOST_COMPARED_BYTES = 2 ** 23;

const DIFF = ['diff-tree', '-r', '--no-ext-diff', '--no-textconv', '--no-color', '--ignore-submodules=none'];

interface LineCounts {
  added: number | null;
  removed: number | null;
}

interface Compared {
  counts: Map<string, LineCounts>;
  text: Buffer[];
}

/** The project's copy of the command is a megabyte of minified code, which would bury the rest. */
function copyNotShown({ path, before }: Difference): Compared {
  const note = before
    ? 'The program that gates pull requests has changed, and cannot be shown'
    : 'Added, and too large to show: the program that `ao-evidence init` writes to gate pull requests';
  return { counts: new Map([[path, { added: null, removed: null }]]), text: [Buffer.from(`${note}: ${path}\n`)] };
}

/** Git calls any file with a NUL binary. Here it must also be neither UTF-8 nor UTF-16, and have many control bytes. */
function isText(bytes: Uint8Array): boolean {
  const isControl = (byte: number) => byte < 0x09 || (byte > 0x0d && byte < 0x20);
  const hasUtf16Mark = ['feff', 'fffe'].includes(Buffer.from(bytes.subarray(0, 2)).toString('hex'));
  return hasUtf16Mark || isUtf8(bytes) || bytes.filter(isControl).length < bytes.length / 20;
}

function countsIn(numstat: Buffer): [string, LineCounts][] {
  const number = (text = '-') => (text === '-' ? null : Number(text));
  return fieldsOf(numstat).map((field) => {
    const [, added, removed, path = ''] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
    return [path, { added: number(added), removed: number(removed) }];
  });
}

/** How many digits of each id a patch shows. Git shows more where that many are not unique. */
const ID_DIGITS = 12;
const keyOf = (before = '', after = '') => `${before.slice(0, ID_DIGITS)}..${after.slice(0, ID_DIGITS)}`;

/** The lines of each file in a patch, by the ids of its two sides. Asking Git would have it compare every file again. */
function countsByIds(patch: Buffer): Map<string, LineCounts> {
  const counts = new Map<string, LineCounts>();
  // Each line of content starts with a space, a plus or a minus, so none can pass for a header.
  for (const section of `\n${patch.toString('latin1')}`.split('\ndiff --git ')) {
    const [, before, after] = /\nindex (\w+)\.\.(\w+)/.exec(section) ?? [];
    const start = section.indexOf('\n@@ ');
    const linesWith = (mark: string) => (start < 0 ? 0 : section.slice(start).split(`\n${mark}`).length - 1);
    const isBinary = section.includes('\nBinary files ');
    counts.set(
      keyOf(before, after),
      isBinary ? { added: null, removed: null } : { added: linesWith('+'), removed: linesWith('-') },
    );
  }
  return counts;
}

/**
 * It starts Git when it is first asked for either result, and makes both at once. The paths for which `comesLast` holds
 * follow the others, so that they cannot bury them.
 */
export function patchOf(
  scratch: ScratchObjects,
  base: string,
  all: readonly Difference[],
  comesLast: (path: string) => boolean,
) {
  /** It runs in an empty working tree with no index, so the only attributes are the ones given here. */
  async function ask(differences: readonly Difference[], isAllText: boolean): Promise<Compared> {
    if (differences.length === 0) return { counts: new Map(), text: [] };
    const top = join(scratch.folder, 'empty');
    const attributes = join(scratch.folder, isAllText ? 'all-text' : 'no-attributes');
    mkdirSync(top, { recursive: true });
    // Another patch's Git may be reading it.
    if (!existsSync(attributes)) writeFileSync(attributes, isAllText ? '* diff\n' : '');
    const options = [
      'core.quotePath=false',
      `core.attributesFile=${attributes}`,
      `core.bigFileThreshold=${MOST_COMPARED_BYTES}`,
    ];
    const tree = await scratch.writeTree(base, differences);
    const place = { top, indexFile: join(top, 'no-index') };
    const diff = (...flags: string[]) =>
      scratch.gitIn(place, [...asOptions(...options), ...DIFF, ...flags, base, tree]);
    // A patch shows a renamed file as one, so added and deleted files are counted apart from it.
    const isEdit = ({ before, after }: Difference) => isRegular(before) && isRegular(after);
    const [text, numstat] = await Promise.all([
      diff('-p', '-M', `--abbrev=${ID_DIGITS}`),
      differences.every(isEdit) ? Buffer.alloc(0) : diff('--numstat', '-z', '--no-renames', '--diff-filter=ADT'),
    ]);
    const byIds = countsByIds(text);
    const counts = differences.map(
      ({ path, before, after }) => [path, byIds.get(keyOf(before?.id, after?.id)) ?? { added: 0, removed: 0 }] as const,
    );
    return { counts: new Map([...counts, ...countsIn(numstat)]), text: [text] };
  }

  async function kindOf(entry?: PathEntry): Promise<'text' | 'binary' | 'huge'> {
    if (!isRegular(entry)) return 'text';
    const content = await scratch.objects.open(entry.id);
    if (content.size > MOST_COMPARED_BYTES) return 'huge';
    return isText(await content.read()) ? 'text' : 'binary';
  }

  /** The files that Git takes for binary are looked at again, and those that are text follow the others as such. */
  async function compareGroup(differences: readonly Difference[]): Promise<Compared> {
    const first = await ask(differences, false);
    const hidden: Difference[] = [];
    const notes: Buffer[] = [];
    for (const difference of differences.filter(({ path }) => first.counts.get(path)?.added === null)) {
      const { path, before, after } = difference;
      const kinds = [await kindOf(before), await kindOf(after)];
      const note = `Over ${byteSize(MOST_COMPARED_BYTES)}, so read the file itself: ${visibleLine(path)}\n`;
      if (kinds.includes('huge')) notes.push(Buffer.from(note));
      else if (kinds[after ? 1 : 0] === 'text') hidden.push(difference);
    }
    const isHidden = new Set(hidden);
    const others = differences.filter((each) => !isHidden.has(each));
    const shown = hidden.length > 0 ? await ask(others, false) : first;
    const asText = await ask(hidden, true);
    return { counts: new Map([...shown.counts, ...asText.counts]), text: [...notes, ...shown.text, ...asText.text] };
  }

  async function compareAll(): Promise<Compared> {
    const parts: Compared[] = [];
    const groups = groupBy(all, ({ path }) => comesLast(path));
    for (const isLast of [false, true]) {
      const byKind = groupBy(groups.get(isLast) ?? [], ({ path }) => path === COMMAND_COPY_FILE);
      parts.push(await compareGroup(byKind.get(false) ?? []), ...(byKind.get(true) ?? []).map(copyNotShown));
    }
    return { counts: new Map(parts.flatMap(({ counts }) => [...counts])), text: parts.flatMap(({ text }) => text) };
  }

  let comparing: Promise<Compared> | undefined;
  const compared = () => (comparing ??= compareAll());
  return {
    /** By path. They are null for a binary or a huge file. */
    lineCounts: async () => (await compared()).counts,
    addedText: async () =>
      Buffer.concat((await compared()).text)
        .toString()
        .match(/^\+.*/gm)
        ?.join('\n') ?? '',
    write: async (file: string) => writeFileSync(file, Buffer.concat((await compared()).text)),
  };
}

export type Patch = ReturnType<typeof patchOf>;
