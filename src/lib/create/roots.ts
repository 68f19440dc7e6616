import { compareCodePoints } from '../encoding/canonical.ts';
import { EvidenceError, invalidRequest } from '../errors.ts';
import { fileName, parentOf, pathFault } from '../paths.ts';
import type { Child } from '../sources/input.ts';
import type { Tree } from '../sources/tree.ts';
import { quote } from '../wording.ts';

/** Paths and patterns as a manifest holds them: normal, unique and sorted. A backslash is Windows's separator. */
export function normalPaths(label: string, values: readonly string[] = []): string[] {
  const paths = values.map((value) => {
    const slashed = value.replaceAll('\\', '/');
    const segments = slashed.split('/').filter((segment) => segment !== '' && segment !== '.');
    const path = slashed === '' || slashed.startsWith('/') ? slashed : segments.join('/') || '.';
    const fault = pathFault(path);
    if (!fault) return path;
    const hint = 'Give a path from the top of the subject, or "." for all of it.';
    throw invalidRequest(`${label} ${quote(value)} ${fault}.`, hint);
  });
  return [...new Set(paths)].sort(compareCodePoints);
}

/** What is at a declared root. It throws if the way there leads through a link, as upstream does. */
export async function kindOfRoot(tree: Tree, root: string, path = root): Promise<Child['kind'] | undefined> {
  if (path === '' || path === '.') return 'folder';
  const parent = parentOf(path);
  const above = await kindOfRoot(tree, root, parent);
  if (above === 'symlink') {
    const message = `The root ${quote(root)} leads through the link ${quote(parent)}, and links are never followed.`;
    const hint = 'Include the link itself, or the path that it points to.';
    throw new EvidenceError('subject.unsupported', message, { hint });
  }
  if (above !== 'folder') return undefined;
  return (await tree.list(parent)).find((child) => child.name === fileName(path))?.kind;
}
