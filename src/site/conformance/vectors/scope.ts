import {
  about,
  compared,
  deleted,
  extra,
  file,
  FILES,
  GREET,
  judged,
  link,
  MANIFEST,
  manifestFile,
  manifestOf,
  wholeChain,
  type Scope,
} from '../kit/index.ts';

const scope = about('manifest.scope', 'incomplete');
const coverage = about('subject.coverage');

const listing = (path: string, options?: Scope) => [manifestFile(manifestOf([file(path)], options))];
const deleting = (path: string, options?: Scope) => [
  manifestFile(manifestOf([], { base: MANIFEST, deletions: [deleted(path)], ...options })),
];
const beside = (path: string, options?: Scope) => compared(FILES, [...FILES, file(path)], options);
const changing = (changed: string[], options?: Scope) => ({ inputs: compared(FILES, FILES, options), changed });
const newFile = (name: string, title: string, path: string, options?: Scope) =>
  extra.fails(name, title, beside(path, options), { paths: [path] });

const LINK = link('src/vendor', '../vendor');

export default [
  scope.ok('under-root', 'A file beneath a root', listing('src/a/b.js')),
  scope.ok('file-root', 'A root that is a file', listing('README', { roots: ['README'] })),
  scope.ok('bracket-root', 'The root [slug].astro is literal', listing('[slug].astro', { roots: ['[slug].astro'] })),
  scope.ok(
    'folder-root-not-tested',
    'A root that is a folder is not tested against the exclusions',
    listing('a.tmp/b', { roots: ['a.tmp'], exclusions: ['*.tmp'] }),
  ),
  scope.ok(
    'second-root-reaches',
    'A second root reaches into a folder that the first skips',
    listing('src/gen/a.js', { roots: ['src', 'src/gen'], exclusions: ['*/gen'] }),
  ),
  scope.ok(
    'deletion-by-pattern',
    'For a deletion, a root is a pattern',
    deleting('s.astro', { roots: ['[slug].astro'] }),
  ),
  scope.ok(
    'deletion-in-skipped-folder',
    'A deletion is matched by its whole path, not by its folders',
    deleting('src/gen/a.js', { exclusions: ['*/gen'] }),
  ),
  scope.fails('outside-roots', 'A file under no root', listing('lib/a.js')),
  scope.fails('name-prefix', 'src2 is not beneath src', listing('src2/a.js')),
  scope.fails('root-as-pattern', 'A root is no pattern for files', listing('a.js', { roots: ['*.js'] })),
  scope.fails('excluded', 'A file that an exclusion matches', listing('src/a.log', { exclusions: ['*.log'] })),
  scope.fails(
    'excluded-folder',
    'A file in a folder that the walk skips',
    listing('src/gen/a.js', { exclusions: ['*/gen'] }),
  ),
  scope.fails(
    'excluded-file-root',
    'A root that is a file is tested against the exclusions',
    listing('a.log', { roots: ['a.log'], exclusions: ['*.log'] }),
  ),
  scope.fails(
    'plain-exclusion-of-root',
    'A plain exclusion covers everything beneath it, root or not',
    listing('src/a.js', { exclusions: ['src'] }),
  ),
  scope.fails('dot-exclusion', 'The exclusion . matches everything', listing('src/a.js', { exclusions: ['.'] })),
  scope.fails('deletion-without-base', 'A deletion and no base', deleting('src/a.js', { base: undefined })),
  scope.fails('deletion-outside-roots', 'A deletion under no root', deleting('lib/a.js')),
  scope.fails(
    'deletion-excluded',
    'A deletion that an exclusion matches',
    deleting('src/a.log', { exclusions: ['*.log'] }),
  ),
  scope.fails(
    'deletion-bracket-root',
    'As a pattern, [slug].astro does not match its own name',
    deleting('[slug].astro', { roots: ['[slug].astro'] }),
  ),

  extra.ok('outside-roots', 'A file outside the roots is not judged', beside('docs/new.md')),
  extra.ok('name-prefix', 'src2 is not beneath src', beside('src2/new.js')),
  extra.ok('absent-root', 'A root that does not exist adds nothing', beside('README', { roots: ['lib', 'src'] })),
  extra.ok('literal-root', 'A root with * is a name, not a pattern', beside('a.md', { roots: ['*.md', 'src'] })),
  extra.ok(
    'link-not-followed',
    'A link to a folder is not followed',
    compared([GREET, LINK], [GREET, LINK, file('vendor/a.js')]),
  ),
  newFile('new-file', 'A new file under a root', 'src/deep/new.js'),
  newFile('root-appeared', 'A root that has appeared since', 'lib/a.js', { roots: ['lib', 'src'] }),
  newFile('overlapping-roots', 'A file that two roots reach is reported once', 'src/new.js', { roots: ['.', 'src'] }),
  newFile('git-folder', '.git is not excluded by default', '.git/HEAD', { roots: ['.'] }),
  newFile('node-modules', 'node_modules is not excluded by default', 'src/node_modules/a.js'),
  newFile('ds-store', '.DS_Store is not excluded by default', 'src/.DS_Store'),
  extra.fails('new-link', 'A new link', compared(FILES, [...FILES, LINK]), { paths: [LINK.path] }),

  coverage.ok('listed', 'Each changed path is listed', changing([GREET.path])),
  coverage.ok('in-scope-not-listed', 'A path that is in scope and gone is covered', changing(['src/old.js'])),
  coverage.none('no-list', 'With no list there is no check', wholeChain()),
  coverage.fails('outside-roots', 'A change outside the roots', changing([GREET.path, 'ci/deploy.yml']), {
    paths: ['ci/deploy.yml'],
  }),
  coverage.fails('name-prefix', 'A change in src2, beside the root src', changing(['src2/a.js']), {
    paths: ['src2/a.js'],
  }),
  coverage.fails(
    'skipped-folder',
    'A change in a folder that the walk skips',
    changing(['src/gen/a.js'], { exclusions: ['*/gen'] }),
    { paths: ['src/gen/a.js'] },
  ),
  coverage.fails(
    'no-subject',
    'Coverage needs the manifest only',
    { inputs: judged(), changed: ['README'] },
    { paths: ['README'] },
  ),
];
