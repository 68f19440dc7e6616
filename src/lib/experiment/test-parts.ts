// The files that are tests only in part: a runner's settings, and Rust source with a test module. Editing such a part
// can switch a test off as surely as deleting it.

import { attempt } from '../errors.ts';
import { fileName } from '../paths.ts';

/** A file's text, or undefined where there is no file. */
type Text = string | undefined;

/** Gives the new text with its part about tests as the old text has it. */
type PutBack = (before: Text, after: Text) => Text;

const wholeFile: PutBack = (before) => before;

const RUNNER_KEYS = new Set(['jest', 'mocha', 'ava', 'tap']);
const TEST_SCRIPT = /^(?:pre|post)?test(?:$|[:_-])/;
/** A test script may call another, such as `npm run unit`, which is known by the runner that it starts. */
const STARTS_RUNNER = /(?:^|\s)(?:jest|vitest|mocha|ava|tape?|uvu|--test)(?:\s|$)/;

type Fields = Record<string, unknown>;

/** The fields of `after`, with those that are chosen as `before` has them. */
function mixed(before: Fields, after: Fields, isChosen: (key: string) => boolean): Fields {
  const keys = [...new Set([...Object.keys(after), ...Object.keys(before).filter(isChosen)])];
  return Object.fromEntries(keys.map((key) => [key, isChosen(key) ? before[key] : after[key]]));
}

const fieldsIn = (text = '') => attempt((): Fields => ({ ...(JSON.parse(text) as Fields) }));

const isSameJson = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** The new code needs its own dependencies and build scripts, so they stay. */
const packageJson: PutBack = (beforeText, afterText) => {
  const [before, after] = [fieldsIn(beforeText), fieldsIn(afterText)];
  if (!before || !after) return afterText;
  const [oldScripts, newScripts] = [{ ...(before.scripts as Fields) }, { ...(after.scripts as Fields) }];
  const scripts = mixed(
    oldScripts,
    newScripts,
    (name) => TEST_SCRIPT.test(name) || STARTS_RUNNER.test(String(oldScripts[name])),
  );
  const restored = JSON.stringify({ ...mixed(before, after, (key) => RUNNER_KEYS.has(key)), scripts });
  if (restored === JSON.stringify({ ...after, scripts: newScripts })) return afterText;
  return isSameJson(JSON.parse(restored), { ...before, scripts: oldScripts }) ? beforeText : restored;
};

/** `part` matches each stretch of the file that is about the tests. */
function partsOf(part: RegExp): PutBack {
  const partsIn = (text = '') => (text.match(part) ?? []).map((each) => each.trim()).join('\n');
  const restOf = (text = '') => text.replace(part, '').trimEnd();
  return (before, after) => {
    if (partsIn(before) === partsIn(after)) return after;
    return restOf(before) === restOf(after) ? before : `${restOf(after)}\n${partsIn(before)}\n`;
  };
}

const RUST_MODULE =
  /#\[cfg\((?:test|all\((?:[^()]*, *)?test\b.*)\)\]\s*(?:(?:#\[.*\]|\/\/.*$)\s*)*(?:pub\S* )?mod \w+\s*\{/;
const RUST_FUNCTION = /#\[(?:\w+::)?test\b.*\r?\n(?:(?:#\[|\/\/).*\r?\n)*(?:async )?fn .*\{$/;

/**
 * A test module or a test function on the margin, with the attributes and documentation above it. It ends at a brace
 * on the margin that another item follows, or else at the end of the file.
 */
const RUST_TESTS = new RegExp(
  String.raw`^(?:(?:#\[|///).*\r?\n)*(?:${RUST_MODULE.source}|${RUST_FUNCTION.source})[^]*?(?:^\}(?=\s*^(?:pub|fn|impl|struct|enum|use|mod|const|static|trait|type|async|unsafe|extern|macro_rules|#\[|//))|(?![^]))`,
  'gm',
);

/** pytest's section, or Bun's. */
const TEST_SECTION = /^\[(?:(?:tool[.:])?pytest|test)\b.*(?:\r?\n(?!\[).*)*/gm;

/** Vitest reads its settings there, under the key `test`. */
const viteConfig: PutBack = (before, after) => (/\btest['"]?\s*:/.test([before, after].join()) ? before : after);

/** What a target depends on stays, since the new code may have more parts to build. */
const makefile: PutBack = (before, after) => {
  const rule = /^(test[\w-]*:(?!=).*)((?:\r?\n\t.*)*)/gm;
  const targetOf = (line = '') => line.split(':')[0];
  const recipes = new Map(Array.from(before?.matchAll(rule) ?? [], ([, line, recipe]) => [targetOf(line), recipe]));
  return after?.replace(rule, (_, line: string, recipe: string) => line + (recipes.get(targetOf(line)) ?? recipe));
};

/** By the file's name. */
const SETTINGS_FILES: [RegExp, PutBack][] = [
  [/^package\.json$/, packageJson],
  [/^(?:pyproject\.toml|setup\.cfg|tox\.ini|bunfig\.toml)$/, partsOf(TEST_SECTION)],
  [/^vite\.config\./, viteConfig],
  [/^Makefile$/, makefile],
  [/^(?:jest|vitest|ava)[.-](?:config|setup)\./, wholeFile],
  [/^(?:\.mocharc\.\w+|\.taprc|\.rspec|phpunit\.xml(?:\.dist)?|\.?pytest\.(?:ini|toml))$/, wholeFile],
  [/^(?:setup-?[tT]ests|test-setup|run[_-]?tests?)\.\w+$/, wholeFile],
];

const putBackFor = (path: string) => SETTINGS_FILES.find(([name]) => name.test(fileName(path)))?.[1];

export const isRunnerSettings = (path: string) => putBackFor(path) !== undefined;

export const mayHoldTests = (path: string) => isRunnerSettings(path) || path.endsWith('.rs');

/**
 * The text of `after`, with its part about tests as `before` has it. It is `after` itself where that part is the same,
 * and `before` itself where nothing else differs.
 */
export function withTestsOf(path: string, before: Text, after: Text): Text {
  // Nothing compiles the tests of a Rust file that is gone, so they cannot be put back without its code.
  if (path.endsWith('.rs')) return after && partsOf(RUST_TESTS)(before, after);
  return (putBackFor(path) ?? (() => after))(before, after);
}

const VERSION_KEYS = /^(?:version|packageManager|engines|volta|overrides|resolutions|pnpm|(?:[a-z]+D|d)ependencies)$/;
/** An alias, a path or an address, without the version at its end. A plain range has none. */
const SOURCE = /^(?!workspace:|catalog:).*[:/]@?[^@#]*/;

/** A package's fields, with nothing left of its versions but where a dependency comes from. */
function withoutVersions(text: Text) {
  const sourcesIn = (value: unknown): string[] =>
    typeof value === 'string' ? (SOURCE.exec(value) ?? []) : Object.values(value ?? {}).flatMap(sourcesIn);
  const entries = Object.entries(fieldsIn(text) ?? {});
  const versions = entries.filter(([key]) => VERSION_KEYS.test(key)).map(([, value]) => value);
  return [entries.filter(([key]) => !VERSION_KEYS.test(key)), sourcesIn(versions)];
}

/** Whether an edit to a runner's settings changes their part about tests, or more of a package than its versions. */
export const changesWhatRuns = (path: string, before: Text, after: Text) =>
  withTestsOf(path, before, after) !== after || !isSameJson(withoutVersions(before), withoutVersions(after));
