import type { Input } from '../sources/input.ts';
import type { InputRecord, Role } from '../verification.ts';
import type { Cast } from '../discover/resolve.ts';
import { isOfKind } from '../inputs/load-files.ts';

function treeRole(cast: Cast, input: Input): Role {
  if (cast.copies.has(input)) return 'copy';
  const tree = cast.trees.find((each) => each.input === input);
  if (!tree) return 'unusable';
  const isSubject = cast.subject.place?.tree === tree;
  if (cast.storeTrees.has(tree)) return isSubject ? 'workspace' : 'store';
  return isSubject ? 'subject' : 'tree';
}

export function describeInputs(cast: Cast): InputRecord[] {
  const loose = new Map(cast.loose.map((file) => [file.source as Input, file]));
  const bases = new Set(cast.manifests.flatMap((file) => file.reading.manifest?.base_manifest_digest ?? []));
  return cast.inputs.map((input): InputRecord => {
    const file = loose.get(input);
    const isTree = input.type === 'folder' || cast.treeChecks.has(input) || cast.copies.has(input);
    if (!file || isTree) return { input, isTree, role: treeRole(cast, input), sha256: file?.digest };
    const role = cast.roles.get(file) ?? 'ignored';
    const isBase = role === 'manifest' && isOfKind('manifest')(file) && bases.has(file.reading.digest ?? '');
    return { input, isTree, role: isBase ? 'base' : role, sha256: file.digest };
  });
}
