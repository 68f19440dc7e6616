// Builds the package into build/. npm runs this on `pack` and on a Git install, so it has to work on Node 20.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { undoLinkToTemporaryClone } from './global-git-install.mjs';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');

// A fresh clone has no packages. Its output must not mix with that of `npm pack`, which scripts read.
if (!existsSync(tsc)) {
  execSync('npm ci --include=dev --ignore-scripts --global=false --dry-run=false', { cwd: root, stdio: [0, 2, 2] });
}
const { bundleCommand, bundleLibrary } = await import('./bundle.mjs');

const out = join(root, 'build');
rmSync(out, { recursive: true, force: true });
await Promise.all([bundleCommand(out), bundleLibrary(out)]);
execFileSync(process.execPath, [tsc, '--project', join(root, 'tsconfig.build.json')], { stdio: 'inherit' });
undoLinkToTemporaryClone(root);
