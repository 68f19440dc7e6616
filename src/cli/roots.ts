import { fileName, parentOf } from '../lib/paths.ts';
import type { Child } from '../lib/sources/input.ts';
import type { Tree } from '../lib/sources/tree.ts';
import { quote } from '../lib/wording.ts';
import { Failure } from './failure.ts';

/** What is at a declared root. It throws if the way there leads through a link, as upstream does. */
export async function kindOfRoot(tree: Tree, root: string, path = root): Promise<Child['kind'] | undefined> {
  if (path === '' || path === '.') return 'folder';
  const parent = parentOf(path);
  const above = await kindOfRoot(tree, root, parent);
  if (above === 'symlink') {
    const message = `The root ${quote(root)} leads through the link ${quote(parent)}, and links are never followed.`;
    throw new Failure(
      message,
      'Derive the manifest with an --include of the link itself, or of the path that it points to.',
    );
  }
  if (above !== 'folder') return undefined;
  return (await tree.list(parent)).find((child) => child.name === fileName(path))?.kind;
}
