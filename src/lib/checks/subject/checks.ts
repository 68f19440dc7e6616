import { failed, ok, unchecked, withCause, type Check } from '../../rules/check.ts';
import { isLive } from '../../contracts/manifest-schema.ts';
import { joinPath } from '../../paths.ts';
import { unreadableCheck } from '../../inputs/load-files.ts';
import type { RuleId } from '../../rules/table.ts';
import { labelOf } from '../../sources/tree.ts';
import { count, someQuoted } from '../../wording.ts';
import type { Comparison } from './compare.ts';
import type { Explanation } from './explain.ts';
import { extraHint, gitArchiveHint, settleByTar, wrongRootHint } from './hints.ts';

const LIST_AGAIN = 'Supply the tree again, so that every folder can be listed.';
const KIND_NAMES = { file: 'a file', symlink: 'a link', folder: 'a folder', other: 'a pipe, socket or device' };

/** A rule holds only where nothing failed under it and nothing was out of sight. */
function conclude(rule: RuleId, holds: string, ...findings: (Check[] | Check | false)[]): Check[] {
  const checks = findings.flatMap((finding) => finding || []);
  return checks.length > 0 ? checks : [ok(rule, holds)];
}

/** Any folder lacks a deleted file, so only a list of changed paths shows that this is the project that had it. */
function deletionsAlone({ manifest }: Comparison, changedPaths: readonly string[] = []): Check {
  const changed = new Set(changedPaths);
  if (manifest.entries.every(({ path }) => changed.has(path)))
    return ok('subject.content', 'The manifest lists no file or link to compare.');
  return unchecked('subject.content', 'The manifest lists only deletions, which any folder without them would match.', {
    hint: 'List the changed paths too, with `--changed` or on the page, or use `ao-evidence gate pr`.',
  });
}

function contentChecks(result: Comparison, { causes }: Explanation, changedPaths?: readonly string[]): Check[] {
  const { matching, changed, unreadable, unseen, missing, wrongKind, manifest } = result;
  const differences = changed.map(({ entry: { path, kind, digest }, fileHash }) => {
    const cause = causes.get(path);
    const what =
      kind === 'file' ? 'The file’s bytes are not those that were judged.' : 'The link points somewhere else.';
    const hint = cause ? undefined : gitArchiveHint(result, 'changed');
    return withCause(failed('subject.content', what, { path, expected: digest, found: fileHash.digest, hint }), cause);
  });
  const matched = matching.files + matching.links;
  const notRead = unreadable.size + unseen.absent.length;
  const tally = count(matching.files, 'file') + (matching.links ? ` and ${count(matching.links, 'link')}` : '');
  const isAll = changed.length + notRead + missing.length + wrongKind.length === 0;
  const summary = isAll ? `Every file matches byte for byte: ${tally}.` : `Matching byte for byte: ${tally}.`;
  if (notRead > 0) {
    const hint = 'Supply the tree again, so that every file can be read.';
    return [
      ...differences,
      unchecked('subject.content', `${summary} ${count(notRead, 'other')} could not be read.`, { hint }),
    ];
  }
  if (matched > 0) return [...differences, ok('subject.content', summary)];
  if (!manifest.entries.some(isLive)) return [deletionsAlone(result, changedPaths)];
  return isAll
    ? [
        unchecked('subject.content', 'The manifest lists only links, which this source cannot show.', {
          hint: settleByTar(result),
        }),
      ]
    : differences;
}

function missingChecks(result: Comparison, { causes, foundAt, deeper }: Explanation): Check[] {
  const { absent } = result.unseen;
  const wrongRoot = wrongRootHint(result, deeper);
  const missing = result.missing.map(({ path, kind }) => {
    const cause = causes.get(path);
    const what = `The ${kind === 'file' ? 'file' : 'link'} is not there.`;
    if (!cause) return failed('subject.missing', what, { path, hint: wrongRoot ?? gitArchiveHint(result, 'missing') });
    const hint = cause === 'moved' ? wrongRoot : undefined;
    return withCause(failed('subject.missing', what, { path, expected: path, found: foundAt.get(path), hint }), cause);
  });
  const hint = result.place.tree.missingMetadata.includes('linked-folders')
    ? 'Drop the folder on the page instead of picking it: the picker can hide a folder that a link points to.'
    : LIST_AGAIN;
  const unseen = absent.map((path) =>
    unchecked('subject.missing', 'The file was not seen, and its folder could not be listed or is absent as a whole.', {
      path,
      hint,
    }),
  );
  return conclude('subject.missing', 'No listed file is missing.', missing, unseen);
}

function extraChecks(result: Comparison, { causes, foundAt, deeper }: Explanation): Check[] {
  const paired = new Set(foundAt.values());
  const extra = result.extra
    .filter(({ path }) => !paired.has(path))
    .map(({ path, kind }) => {
      const cause = causes.get(path);
      const what = `This ${kind === 'file' ? 'file' : 'link'} is in scope, but the manifest does not list it.`;
      const hint = cause ? undefined : (wrongRootHint(result, deeper) ?? extraHint(path));
      return withCause(failed('subject.extra', what, { path, hint }), cause);
    });
  const { underLinks } = result.unseen;
  const folders = [...result.unlisted.keys()].map((folder) => folder || '.');
  const unseen = [
    folders.length > 0 &&
      unchecked('subject.extra', `Nothing is known of what is in ${someQuoted(folders)}.`, {
        hint: LIST_AGAIN,
      }),
    underLinks > 0 &&
      unchecked(
        'subject.extra',
        `${count(underLinks, 'file')} appeared beneath a listed link, which the browser may have followed.`,
        { hint: settleByTar(result) },
      ),
  ];
  // A renamed file is one finding, under subject.missing; this rule then neither holds nor fails.
  if (paired.size > 0 && extra.length === 0) return unseen.filter((check) => check !== false);
  return conclude('subject.extra', 'No other file is in scope.', extra, ...unseen);
}

function deletionChecks({ manifest, undeleted, unlisted }: Comparison): Check[] {
  if (!manifest.entries.some((entry) => entry.kind === 'deletion') || (unlisted.size > 0 && undeleted.length === 0))
    return [];
  const back = undeleted.map((path) =>
    failed('subject.deletion', 'The manifest records this as deleted, but it is there.', { path }),
  );
  return conclude('subject.deletion', 'What was deleted is still gone.', back);
}

function kindChecks(result: Comparison): Check[] {
  const wrong = result.wrongKind.map(({ path, kind, entry }) => {
    const expected = entry ? KIND_NAMES[entry.kind] : 'a file or a link';
    return failed('subject.kind', `This is ${KIND_NAMES[kind]}, not ${expected}.`, {
      path,
      expected,
      found: KIND_NAMES[kind],
    });
  });
  const listed = result.unseen.links ? ` The manifest lists ${count(result.unseen.links, 'link')}.` : '';
  const unseen =
    result.place.tree.missingMetadata.includes('links') &&
    unchecked('subject.kind', `A browser cannot see the links in a folder.${listed}`, { hint: settleByTar(result) });
  return conclude('subject.kind', 'Files are files and links are links.', wrong, unseen);
}

function modeChecks(result: Comparison): Check[] {
  const words = (executable: boolean) => (executable ? 'executable' : 'not executable');
  const wrong = result.modes.map(({ path, executable }) =>
    failed(
      'subject.executable',
      `The file was ${words(executable)} when it was judged, and now it is ${executable ? 'not' : 'executable'}.`,
      {
        path,
        expected: words(executable),
        found: words(!executable),
        hint: `Run \`chmod ${executable ? '+x' : 'a-x'}\` on it, or supply a tar that keeps modes.`,
      },
    ),
  );
  const { tree } = result.place;
  const why = tree.missingMetadata.includes('modes')
    ? `${tree.missingMetadata.includes('links') ? 'A browser' : 'Windows'} cannot see the execute bits in a folder.`
    : result.unseen.modes > 0 && `The archive records no mode for ${count(result.unseen.modes, 'file')}.`;
  const unseen = why !== false && unchecked('subject.executable', why, { hint: settleByTar(result) });
  return conclude('subject.executable', 'Execute bits are as recorded.', wrong, unseen);
}

export function subjectChecks(result: Comparison, explanation: Explanation, changedPaths?: readonly string[]): Check[] {
  const { tree, top } = result.place;
  return [
    ...[...result.unlisted, ...result.unreadable].map(([path, failure]) =>
      unreadableCheck(labelOf(tree, joinPath(top, path)), failure, path),
    ),
    ...contentChecks(result, explanation, changedPaths),
    ...missingChecks(result, explanation),
    ...extraChecks(result, explanation),
    ...deletionChecks(result),
    ...kindChecks(result),
    ...modeChecks(result),
  ];
}
