import {
  about,
  canonical,
  deleted,
  file,
  GREET,
  INDEX,
  listed,
  loose,
  MANIFEST,
  manifestFile,
  manifestWith,
  OTHER_DIGEST,
  sha256,
  stored,
} from '../kit/index.ts';

const shape = about('manifest.shape', 'incomplete');
const paths = about('manifest.paths', 'incomplete');
const order = about('manifest.order', 'incomplete');
const digest = about('manifest.digest', 'incomplete');

const alone = (fields = {}) => [manifestFile(manifestWith(fields))];
const entry = (fields: object) => alone({ entries: [{ ...listed(GREET), ...fields }] });
const listing = (...names: string[]) =>
  alone({ declared_roots: ['.'], entries: names.map((name) => listed(file(name))) });
const excluding = (...exclusions: string[]) => alone({ exclusions });
const editedTo = (fields: object) => [manifestFile({ ...MANIFEST, ...fields })];

const BASED = { base_manifest_digest: OTHER_DIGEST };
const NOTES = { git_metadata: { head: 'abc1234', branch: null } };
const BODY = { ...MANIFEST, canonical_manifest_digest: undefined };

export default [
  shape.ok('plain', 'A manifest with only the required fields', alone()),
  shape.ok(
    'optional-fields',
    'A base, a deletion and Git notes',
    alone({ ...BASED, ...NOTES, entries: [deleted('src/old.js')] }),
  ),
  shape.ok('no-entries', 'A manifest may be empty', alone({ entries: [] })),
  shape.fails('no-roots', 'No declared root', alone({ declared_roots: [], entries: [] }), {
    pointer: '/declared_roots',
  }),
  shape.fails('no-exclusions', 'No exclusions field', alone({ exclusions: undefined })),
  shape.fails('null-exclusions', 'Null exclusions', alone({ exclusions: null }), { pointer: '/exclusions' }),
  shape.fails('null-base', 'A null base', alone({ base_manifest_digest: null }), { pointer: '/base_manifest_digest' }),
  shape.fails('unknown-field', 'An unknown field', alone({ created_by: 'me' })),
  shape.fails('unknown-entry-field', 'An unknown field in an entry', entry({ mode: '0644' })),
  shape.fails('unknown-kind', 'An entry of kind directory', entry({ kind: 'directory' }), {
    pointer: '/entries/0/kind',
  }),
  shape.fails('file-without-digest', 'A file with no digest', entry({ digest: undefined })),
  shape.fails('link-without-digest', 'A link with no digest', entry({ kind: 'symlink', digest: undefined })),
  shape.fails(
    'deletion-with-digest',
    'A deletion with a digest',
    alone({ ...BASED, entries: [{ ...listed(GREET), kind: 'deletion' }] }),
  ),
  shape.fails('executable-string', 'The string false for executable', entry({ executable: 'false' }), {
    pointer: '/entries/0/executable',
  }),
  shape.fails(
    'notes-boolean',
    'A Git note that is neither a string nor null',
    alone({ git_metadata: { dirty: true } }),
    { pointer: '/git_metadata/dirty' },
  ),
  shape.fails(
    'notes-proto',
    'A Git note named __proto__ that holds an object',
    alone({ git_metadata: { ['__proto__']: {} } }),
  ),

  paths.ok('dot-root', 'The root . alone', listing('a.txt')),
  paths.ok(
    'odd-names',
    'Dots, spaces, colons and newlines within names',
    listing(' a', '...', '..a', '.hidden', 'a\nb', 'c:d'),
  ),
  paths.ok('object-keys', 'Names that JavaScript objects already have', listing('__proto__', 'constructor')),
  paths.ok(
    'near-twins',
    'Names that differ in case or Unicode form are distinct',
    listing('A', 'a', 'e\u0301', '\u00e9'),
  ),
  paths.fails('empty', 'An empty exclusion', excluding('')),
  paths.fails('trailing-slash', 'An exclusion that ends in /', excluding('build/')),
  paths.fails('absolute', 'An absolute root', alone({ declared_roots: ['/lib', 'src'] })),
  paths.fails('dot-prefix', 'A root that starts with ./', alone({ declared_roots: ['./lib', 'src'] })),
  paths.fails('parent', 'The root ..', alone({ declared_roots: ['..', 'src'] })),
  paths.fails('parent-segment', 'An entry with a .. segment', listing('a/../b')),
  paths.fails('dot-segment', 'An entry with a . segment', listing('a/./b')),
  paths.fails('double-slash', 'An entry with //', listing('a//b')),
  paths.fails('backslash', 'An entry with a backslash', listing('a\\b')),
  paths.fails('nul', 'An entry with a NUL', listing('a\0b')),
  paths.fails('repeated-root', 'A root twice', alone({ declared_roots: ['src', 'src'] })),
  paths.fails('repeated-exclusion', 'An exclusion twice', excluding('build', 'build')),
  paths.fails(
    'file-and-deletion',
    'One path as a file and as a deletion',
    alone({ ...BASED, entries: [listed(GREET), deleted(GREET.path)] }),
  ),

  order.ok('uppercase-first', 'Z comes before a', listing('Z', 'a')),
  order.ok('whole-path', 'a-b and a.b come before a/b', listing('a-b', 'a.b', 'a/b', 'a0')),
  order.ok('digits', '10 comes before 9', listing('10', '9')),
  order.ok('code-points', 'U+FF5E comes before U+1F642', listing('\uff5e', '🙂')),
  order.fails('utf-16', 'Entries in UTF-16 order, as JavaScript sorts', listing('🙂', '\uff5e')),
  order.fails('locale', 'Entries in dictionary order', listing('a', 'Z')),
  order.fails('walk-order', 'Entries in the order of a walk, a/b before a.b', listing('a/b', 'a.b')),
  order.fails(
    'deletions-last',
    'A deletion put after the files',
    alone({ ...BASED, entries: [listed(INDEX), deleted(GREET.path)] }),
  ),
  order.fails('roots', 'Roots out of order', alone({ declared_roots: ['src', 'lib'] })),
  order.fails('exclusions', 'Exclusions out of order', excluding('dist', 'build')),

  digest.ok('stored-form', 'A manifest as it is written', alone()),
  digest.ok('indented', 'Indented, with keys in another order', [
    loose('manifest.json', JSON.stringify(MANIFEST, null, '\t')),
  ]),
  digest.ok('notes-added', 'Git notes added after sealing', editedTo(NOTES)),
  digest.fails(
    'notes-hashed',
    'A digest that takes in the Git notes',
    editedTo({ ...NOTES, canonical_manifest_digest: sha256(canonical({ ...BODY, ...NOTES })) }),
  ),
  digest.fails(
    'with-newline',
    'A digest taken with the file’s final newline',
    editedTo({ canonical_manifest_digest: sha256(stored(BODY)) }),
  ),
  digest.fails('entry-dropped', 'An entry removed after sealing', editedTo({ entries: [listed(GREET)] })),
  digest.fails('exclusion-added', 'An exclusion added after sealing', editedTo({ exclusions: ['src/new.js'] })),
  digest.fails('base-added', 'A base named after sealing', editedTo(BASED)),
];
