// Builds the package into build/. npm runs this on `pack` and on a Git install, so it has to work on Node 20.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { bundleCommand, bundleLibrary, ROOT } from './bundle.mjs';

const out = join(ROOT, 'build');
rmSync(out, { recursive: true, force: true });
await Promise.all([bundleCommand(out), bundleLibrary(out)]);

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
execFileSync(process.execPath, [tsc, '--project', join(ROOT, 'tsconfig.build.json')], { stdio: 'inherit' });
