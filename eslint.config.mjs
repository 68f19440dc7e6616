import js from '@eslint/js';
import astro from 'eslint-plugin-astro';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const forbidImports = (files, message, ...group) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] },
});

export default defineConfig(
  { ignores: ['dist', 'build', '.astro', '.cache', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  astro.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['src/**/*.{ts,tsx}'],
    ignores: ['**/*.astro/**'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] } },
  { files: ['tests/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  forbidImports(
    ['src/lib/**'],
    'The engine runs in browsers and in Node, and depends on none of its users.',
    'node:*',
    '**/verifier/**',
    '**/cli/**',
    '**/site/**',
  ),
  forbidImports(['src/cli/**'], 'The command line depends on the engine alone.', '**/verifier/**', '**/site/**'),
  forbidImports(['src/verifier/**'], 'The page does not depend on the command line.', 'node:*', '**/cli/**'),
  {
    files: ['src/lib/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-globals': ['error', 'window', 'document', 'navigator', 'location', 'process', 'Buffer'],
    },
  },
);
