import { globSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const files = globSync('tests/{unit,cli,package}/**/*.test.ts').map((file) => file.replaceAll('\\', '/'));
const replacesModules = (file: string) => /\bvi\.(mock|doMock|resetModules)\(/.test(readFileSync(file, 'utf8'));

export default defineConfig({
  test: {
    maxWorkers: '100%',
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    // These only end a test that hangs. They leave room for a machine that is busy with other work.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    // Test files share a process, which loads the library once. A file that replaces a module gets its own.
    projects: [
      {
        extends: true,
        test: { name: 'shared', isolate: false, include: files.filter((file) => !replacesModules(file)) },
      },
      { extends: true, test: { name: 'isolated', include: files.filter(replacesModules) } },
    ],
  },
});
