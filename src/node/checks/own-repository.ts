// Makes a clean checkout a Git repository of its own, so that a check can ask Git and can harm nothing. It borrows the
// project's objects, and is written afresh for each trial, so that no stash, hook or setting outlives a check.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { fieldsOf, git, linesOf, tryGit } from '../git/command.ts';
import type { ScratchObjects } from '../git/scratch.ts';
import { removeAll } from './remove.ts';

/** What decides how files are checked out and ignored, and the remotes. */
const KEPT_SETTINGS = String.raw`^(filter\..*|user\.(name|email)|core\.(autocrlf|eol|symlinks|filemode|ignorecase|precomposeunicode|excludesfile|attributesfile|longpaths)|remote\..*\.(url|promisor))$`;
const COPIED_FILES = ['shallow', 'info/exclude', 'info/attributes'];

const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

function configLines(setting: string): string {
  const [, section, subsection, key, value = 'true'] =
    /^([^.]+)(?:\.(.*))?\.([^.\n]+)(?:\n([^]*))?$/.exec(setting) ?? [];
  return `[${section ?? ''}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n\t${key ?? ''} = ${quoted(value)}\n`;
}

/** The checkout has no remote to push to. A partial clone's old files must still be fetched when a check reads them. */
function withoutRemotes(settings: readonly string[]): string[] {
  return settings.flatMap((setting) => {
    if (!setting.startsWith('remote.')) return setting;
    const [, name, url] = /^remote\.(.*)\.url\n(.*)/.exec(setting) ?? [];
    if (!settings.includes(`remote.${name}.promisor\ntrue`)) return [];
    const values = [`url\n${url}`, `pushurl\n${devNull}`, 'promisor\ntrue'];
    return values.map((value) => `remote.partial-clone-${name}.${value}`);
  });
}

/** Reads what is the same for every trial. `commit` is any commit of the project. */
export async function ownRepository({ repository, folder }: ScratchObjects, commit: string) {
  const [settings, listing] = await Promise.all([
    tryGit(repository, ['config', '-z', '--get-regexp', KEPT_SETTINGS]),
    git(repository, [
      'for-each-ref',
      '--format=%(objectname) %(refname) %(symref)',
      'refs/heads',
      'refs/remotes',
      'refs/tags',
    ]),
  ]);
  const refs = linesOf(listing).map((line) => line.split(' '));
  const format = commit.length === 40 ? [] : ['core.repositoryformatversion\n1', 'extensions.objectformat\nsha256'];
  const own = ['core.bare\nfalse', 'gc.auto\n0', 'maintenance.auto\nfalse', ...format];
  const symbolic = refs.flatMap(([, name = '', pointsTo]) => (pointsTo ? [[name, `ref: ${pointsTo}\n`] as const] : []));
  const config = [...own, ...withoutRemotes(fieldsOf(settings.stdout))].map(configLines).join('');
  const files = new Map([
    ['config', config],
    ['packed-refs', refs.map(([id, name, pointsTo]) => (pointsTo ? '' : `${id} ${name}\n`)).join('')],
    ['objects/info/alternates', `${join(folder, 'objects')}\n${repository.objectFolder}\n`],
    ...symbolic,
  ]);

  function write(top: string, head: string, indexFile: string) {
    const placeFor = (path: string) => {
      const file = join(top, '.git', path);
      mkdirSync(dirname(file), { recursive: true });
      return file;
    };
    removeAll(join(top, '.git'));
    for (const folder of ['refs/heads', 'refs/tags', 'hooks']) mkdirSync(placeFor(folder));
    for (const [path, text] of [...files, ['HEAD', `${head}\n`] as const]) writeFileSync(placeFor(path), text);
    for (const path of COPIED_FILES) {
      const original = join(repository.commonFolder, path);
      if (existsSync(original)) copyFileSync(original, placeFor(path));
    }
    copyFileSync(indexFile, placeFor('index'));
  }

  return { config, write };
}
