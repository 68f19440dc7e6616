import { expect, test } from 'vitest';
import { siteLocation } from '../../../src/site/build/location.ts';

test.each([
  [{}, 'http://localhost:4321', '/'],
  [{ SITE_URL: '', BASE_PATH: '' }, 'http://localhost:4321', '/'],
  [{ SITE_URL: 'https://acme.example/', BASE_PATH: '/' }, 'https://acme.example', '/'],
  [{ SITE_URL: 'https://acme.example', BASE_PATH: 'repo' }, 'https://acme.example', '/repo/'],
  [{ SITE_URL: 'https://acme.example', BASE_PATH: '/docs/repo/' }, 'https://acme.example', '/docs/repo/'],
])('%j is understood', (env, site, base) => {
  expect(siteLocation(env)).toEqual({ site, base });
});

test.each([
  [{ SITE_URL: 'acme.example' }, 'Give an origin'],
  [{ SITE_URL: 'localhost:4321' }, 'Give an origin'],
  [{ SITE_URL: 'https://acme.example/repo' }, 'Set SITE_URL=https://acme.example and BASE_PATH=/repo'],
  [{ BASE_PATH: 'https://acme.example/repo' }, 'Give a path'],
])('%j is refused', (env, message) => {
  expect(() => siteLocation(env)).toThrow(message);
});
