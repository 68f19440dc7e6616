// Looks in a failed run's log for a sign that it needed a file which Git ignores, and which the checkout therefore lacks.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../lib/errors.ts';
import { fileName } from '../../lib/paths.ts';
import { fieldsOf, git } from '../git/command.ts';
import type { Repository } from '../git/repository.ts';

const MOST_NAMED = 5;
const LAST_BYTES = 2 ** 18;

const endOf = (file: string) => attempt(() => readFileSync(file).subarray(-LAST_BYTES).toString()) ?? '';

export async function ignoredFilesNamedIn(log: string, project: Repository, checkout: string) {
  const words = new Set(
    endOf(log)
      .replaceAll(checkout, ' .')
      .replaceAll('\\', '/')
      .match(/[\p{L}\d_@./-]*[\p{L}\d_]/gu),
  );
  // A word with no dot or slash is more likely to be prose than a path.
  const paths = [...words].filter((word) => /[./]/.test(word)).map((word) => word.replace(/^(\.*\/)+/, ''));
  const named = new Set(paths);
  const isNamed = (path: string) => {
    if (path.endsWith('/'))
      return paths.some((each) => `${each}/`.startsWith(path) && existsSync(join(project.top, each)));
    if ([path, fileName(path)].some((name) => named.has(name) || named.has(name.replace(/\.\w+$/, '')))) return true;
    const variables = /^\.env|\.env$/.test(fileName(path)) && endOf(join(project.top, path)).match(/\w+(?= *=)/g);
    return (variables || []).some((name) => /^[A-Z]\w\w/.test(name) && words.has(name) && !(name in project.env));
  };
  const listing = await git(project, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const found = fieldsOf(listing).filter((path) => !existsSync(join(checkout, path)) && isNamed(path));
  return found.length > 0 ? found.slice(0, MOST_NAMED) : undefined;
}
