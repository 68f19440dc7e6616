// The record of what `setup` last installed in a clean checkout, which says whether its packages can be used again.
import { lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { isOnce, setupCommandOf, type SetupEntry } from '../../lib/contracts/settings-schema.ts';
import { utf8 } from '../../lib/encoding/bytes.ts';
import { attempt } from '../../lib/errors.ts';
import { fileName, foldersAbove } from '../../lib/paths.ts';
import { sha256 } from '../disk/hasher.ts';
import { locate } from '../disk/locate.ts';
import { PACKAGE_FOLDERS, type TrackedFile } from './checkout-folder.ts';
import type { CheckoutLocation } from './checkout-location.ts';
import { dependencyFilesAmong } from './dependency-files.ts';

/** What package managers write besides the usual folders of packages. None of it is built from the project's source. */
const INSTALLERS_FILES =
  /(^|\/)(vendor|\.yarn|\.pnp\.[^/]+|\.husky|[^/]+\.egg-info|__pycache__|uv\.lock|poetry\.lock)(\/|$)/;

/** Each output has its change time, or null if it only has to exist, since tools keep their caches among the packages. */
const recordSchema = z.object({ state: z.string(), outputs: z.array(z.tuple([z.string(), z.number().nullable()])) });

export class Install {
  /** What the `once` entries made. It is undefined if the packages must be removed and installed again. */
  readonly kept?: string[];
  readonly #top: string;
  readonly #file: string;
  readonly #state: string;
  readonly #outputs = new Map<string, boolean>();
  #hasBuilt = false;

  constructor({ top, folder }: CheckoutLocation, files: readonly TrackedFile[], setup: readonly SetupEntry[]) {
    this.#top = top;
    this.#file = join(folder, 'install.json');
    const installs = setup.filter(isOnce).flatMap(setupCommandOf);
    this.#state = sha256(utf8(JSON.stringify([setup, process.version, dependencyFilesAmong(files, top, installs)])));
    const last = attempt(() => recordSchema.parse(JSON.parse(readFileSync(this.#file, 'utf8'))));
    const isIntact = ([path, time]: [string, number | null]) =>
      time === null ? this.#timeOf(path) !== undefined : this.#timeOf(path) === time;
    if (last?.state === this.#state && last.outputs.every(isIntact)) this.kept = last.outputs.map(([path]) => path);
    // There is no record while an install may be under way, so one that fails or is killed is never used again.
    if (!this.kept || installs.length === 0) rmSync(this.#file, { force: true });
  }

  #timeOf(path: string) {
    return attempt(() => lstatSync(locate(this.#top, path)).ctimeMs);
  }

  /**
   * Notes the untracked files and folders that a `once` entry `made`, and the files among them that are not ignored. It
   * returns those that may be build output, which would go stale if it were kept.
   */
  note(made: readonly string[], notIgnored: readonly string[]): string[] {
    for (const path of notIgnored) this.#outputs.set(path, true);
    const visible = new Set([...notIgnored, ...foldersAbove(notIgnored)]);
    const built: string[] = [];
    for (const path of made.filter((each) => !visible.has(each))) {
      if (PACKAGE_FOLDERS.includes(fileName(path)) || INSTALLERS_FILES.test(path)) this.#outputs.set(path, false);
      else if (fileName(path) !== 'target') built.push(path);
    }
    this.#hasBuilt ||= built.length > 0;
    return built;
  }

  save(): void {
    if (this.#hasBuilt) return;
    const outputs = Array.from(this.#outputs, ([path, isTimed]) => [path, isTimed ? this.#timeOf(path) : null]);
    writeFileSync(this.#file, JSON.stringify({ state: this.#state, outputs }));
  }
}
