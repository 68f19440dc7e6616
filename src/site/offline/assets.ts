import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { BuiltSite } from '../build/built-site.ts';

const isAsset = (address: string) => address.startsWith('/_astro/');

/** The assets that the pages name, and that those name in turn. A hash makes each name unmistakable. */
export function assetsOf({ files }: BuiltSite, ...pages: string[]): string[] {
  const assets = [...files.keys()].filter(isAsset);
  const reached = new Set(pages);
  for (const address of reached) {
    const text = readFileSync(files.get(address) ?? '', 'utf8');
    for (const asset of assets) if (text.includes(basename(asset))) reached.add(asset);
  }
  return [...reached].filter(isAsset);
}
