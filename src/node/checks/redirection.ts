// Whatever leads from a clean checkout into one of the project's working trees is made to lead into the checkout, so
// that a check neither tests nor writes another copy's files.
import { mkdirSync, readlinkSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { attempt, unsupportedSubject } from '../../lib/errors.ts';
import { quote } from '../../lib/wording.ts';
import type { TrackedFile } from '../git/tree.ts';
import { pathWithin } from '../paths.ts';
import type { CheckoutLocation } from './checkout-location.ts';

/** A path among other words, as in `NODE_OPTIONS=--require /project/hook.js`. */
const INNER_PATH = /(?<=^|[\s=,"']|-[IL])\/[^\s,"']+/g;

/** Python runs this as it starts, once the editable installs of whichever environment it uses have added their paths. */
const pythonHook = (top: string, trees: readonly string[]) => `import os, sys
from importlib import machinery, util

def moved(path):
    real = os.path.realpath(path) + os.sep
    if os.path.isabs(path) and "site-packages" not in real and not real.startswith(os.path.join(sys.base_prefix, "lib")):
        for tree in ${JSON.stringify(trees)}:
            if real.startswith(tree + os.sep):
                return os.path.normpath(${JSON.stringify(top)} + real[len(tree):])
    return path

sys.path[:] = [moved(path) for path in sys.path if path != os.path.dirname(__file__)]
tables = [getattr(finder, "_redirections", {}) for finder in sys.meta_path]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        tables += [getattr(module, "MAPPING", {}), getattr(module, "NAMESPACES", {})]
for table in tables:
    for name, to in table.items():
        table[name] = moved(to) if isinstance(to, str) else [moved(path) for path in to]

hidden = machinery.PathFinder.find_spec("sitecustomize")
if hidden:
    hidden.loader.exec_module(util.module_from_spec(hidden))
`;

/** With its links followed, as far as the path exists. */
const realPathOf = (path: string): string =>
  attempt(() => realpathSync.native(path)) ??
  (dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path)));

export function redirectionInto({ top, folder, workingTrees }: CheckoutLocation, files: readonly TrackedFile[]) {
  const pythonFolder = files.some(({ path }) => path.endsWith('.py')) && join(folder, 'python');
  if (pythonFolder) {
    mkdirSync(pythonFolder, { recursive: true });
    writeFileSync(join(pythonFolder, 'sitecustomize.py'), pythonHook(top, workingTrees));
  }

  /** The same place in the checkout, or undefined for a path that leads into no working tree. */
  function inCheckout(path: string): string | undefined {
    const forms = isAbsolute(path) ? [path, realPathOf(path)] : [];
    const [inside] = forms.flatMap((form) => workingTrees.flatMap((tree) => pathWithin(tree, form) ?? []));
    return inside === undefined ? undefined : join(top, inside);
  }

  function variables(env: NodeJS.ProcessEnv = {}): Record<string, string> {
    const inPart = (part: string) => inCheckout(part) ?? part.replace(INNER_PATH, (path) => inCheckout(path) ?? path);
    const moved = Object.fromEntries(
      Object.entries(env).map(([name, value = '']) => [name, value.split(delimiter).map(inPart).join(delimiter)]),
    );
    if (pythonFolder && 'PYTHONPATH' in env)
      moved.PYTHONPATH = [pythonFolder, moved.PYTHONPATH].filter(Boolean).join(delimiter);
    return moved;
  }

  return {
    variables,

    /** Returns the tracked links that it rewrote. It throws for one in `changedPaths`, which would work in no other clone. */
    redirectLinks(changedPaths: readonly string[]): string[] {
      return files.flatMap(({ path, mode }) => {
        const link = join(top, path);
        const target = mode === 'symlink' && attempt(() => readlinkSync(link));
        const moved = target && inCheckout(resolve(dirname(link), target));
        if (!moved || (!isAbsolute(target) && pathWithin(top, resolve(dirname(link), target)) !== undefined)) return [];
        if (changedPaths.includes(path)) {
          const message = `The link ${quote(path)} leads out of the clean checkout, to ${quote(target)}.`;
          throw unsupportedSubject(message, 'Give it a relative path within the project.');
        }
        rmSync(link);
        symlinkSync(moved, link);
        return path;
      });
    },

    /** The user's variables, for the checkout. Packages and build output that are kept outside the project may be those of another copy. */
    inherited(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
      const isShared = (path = '') => isAbsolute(path) && !inCheckout(path);
      const env: NodeJS.ProcessEnv = { ...inherited, POETRY_VIRTUALENVS_IN_PROJECT: 'true' };
      if (isShared(env.VIRTUAL_ENV)) delete env.VIRTUAL_ENV;
      if (isShared(env.UV_PROJECT_ENVIRONMENT)) delete env.UV_PROJECT_ENVIRONMENT;
      if (isShared(env.CARGO_TARGET_DIR ?? env.CARGO_BUILD_TARGET_DIR)) env.CARGO_TARGET_DIR = join(folder, 'target');
      return variables(pythonFolder ? { PYTHONPATH: '', ...env } : env);
    },
  };
}
