import { exitCodeOf, verify } from '../../../src/lib/index.ts';
import { problemsOf } from '../../support/evidence.ts';

/** The exit code, and then each problem. */
export async function endOf(inputs, request = {}) {
  const result = await verify({ inputs, ...request });
  return [exitCodeOf(result), ...problemsOf(result)];
}

/** The folder, in which these paths can be neither listed nor opened. */
export function denying(folder, ...paths) {
  const guard = (access) => (path) => (paths.includes(path) ? Promise.reject(new Error('Denied.')) : access(path));
  return { ...folder, list: guard(folder.list), open: guard(folder.open) };
}
