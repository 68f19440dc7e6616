// Advice that rests on no proof, so each is worded as a guess.
import type { Manifest } from '../../contracts/manifest-schema.ts';
import { fileName } from '../../paths.ts';
import { RULES } from '../../rules/table.ts';
import type { Tree } from '../../sources/tree.ts';
import type { Comparison } from './compare.ts';

export function gitArchiveHint({ place }: Comparison, difference: 'changed' | 'missing'): string | undefined {
  if (place.tree.input.type !== 'file') return undefined;
  return difference === 'missing'
    ? `${RULES['subject.missing'].hint} If Git made the archive, it may have left this out as a submodule or an \`export-ignore\` path.`
    : `${RULES['subject.content'].hint} If Git made the archive, \`export-subst\` may have rewritten the file.`;
}

/** Where most of the listed paths are absent, the likeliest reason is not that someone deleted them. */
export function wrongRootHint({ missing, matching, changed, place }: Comparison): string | undefined {
  const present = matching.files + matching.links + changed.length;
  if (place.tree.input.type !== 'folder' || missing.length <= 2 * present) return undefined;
  return 'Few or none of the listed paths are here. If this is a folder inside the project, give the project’s top instead, such as `--root ..`.';
}

export function extraHint(path: string): string | undefined {
  if (path.startsWith('.agents/'))
    return 'This may be evidence written after the manifest, which did not exclude `.agents`. Try a copy without it.';
  if (/(^|\/)\.git(\/|$)/.test(path))
    return 'The manifest does not exclude `.git`, whose files change with ordinary use. Try a copy without it.';
  return undefined;
}

/** The command is the same for every tree, so no text from a file ever gets into something that people paste. */
export function settleByTar({ place }: Comparison): string {
  const where = place.tree.input.type === 'folder' ? 'in the folder' : 'in a checkout on Linux or macOS';
  return `A tar shows modes and links. Run \`COPYFILE_DISABLE=1 tar -czf ../subject.tar.gz .\` ${where}, and use that as the subject.`;
}

/** Someone who supplies `src` for paths that start with `src/` probably meant the folder above it. */
export function givenInPlaceOfParent(trees: readonly Tree[], manifest: Manifest): Tree | undefined {
  return trees.find(({ input }) => manifest.entries.some(({ path }) => path.startsWith(`${fileName(input.name)}/`)));
}
