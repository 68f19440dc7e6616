// Builds the package into build/. npm runs this on `pack` and on a Git install, so it has to work on Node 20.
// With --command-only it leaves out the library and its types, which take most of the time.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FOR_COMMAND, FOR_TYPES, installBuildTools } from './build-tools.mjs';
import { undoLinkToTemporaryClone } from './global-git-install.mjs';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const isCommandOnly = process.argv.includes('--command-only');

const tools = isCommandOnly ? FOR_COMMAND : [...FOR_COMMAND, ...FOR_TYPES];
if (!tools.every((name) => existsSync(join(root, 'node_modules', name)))) installBuildTools(root, tools);
const { bundleCommand, bundleLibrary } = await import('./bundle.mjs');

const out = join(root, 'build');
rmSync(out, { recursive: true, force: true });
await bundleCommand(out);
if (!isCommandOnly) {
  await bundleLibrary(out);
  const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
  execFileSync(process.execPath, [tsc, '--project', join(root, 'tsconfig.build.json')], { stdio: 'inherit' });
}
undoLinkToTemporaryClone(root);
