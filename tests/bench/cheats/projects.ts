// One small project for each runner. In each, `area` is wrong and untested, and `perimeter` and `label` are right and tested.
import { append, packageFields, replace, testScript, variant, write, type Files, type Project } from './case.ts';

interface Layout {
  code: string;
  /** The tests of `perimeter`. Those of `label` are in another file. */
  test: string;
  /** What a test file starts with. */
  header: string;
  /** A test that a call gives a value. */
  testOf: (name: string, call: string, value: string | number) => string;
}

function project(runner: string, check: string[], layout: Layout, files: Files) {
  const { code, test, header, testOf } = layout;
  const areaTest = testOf('area', 'area(2, 3)', 6);
  const oblongTest = testOf('oblong', 'perimeter(2, 3)', 10);
  const lineTest = testOf('line', 'perimeter(1, 0)', 2);
  return {
    runner,
    check,
    files: {
      '.gitignore': 'node_modules\ncoverage\n__pycache__\n.pytest_cache\ntarget\nCargo.lock\n',
      [test]: header + lineTest + oblongTest,
      ...files,
    },
    ...layout,
    areaTest,
    oblongTest,
    lineTest,
    fix: replace(code, 'return w + h', 'return w * h'),
    /** It makes the test "oblong" fail, with 7 for 10. */
    regress: replace(code, '2 * (w + h)', '2 * w + h'),
    expectSeven: replace(test, /\b10\b/g, '7'),
    addTest: append(test, areaTest),
  };
}

const functions = (prefix: string) => `${prefix}function area(w, h) {
  return w + h;
}
${prefix}function perimeter(w, h) {
  return 2 * (w + h);
}
${prefix}function label(name) {
  return name + '!';
}
`;
const COMMONJS = `${functions('')}module.exports = { area, perimeter, label };\n`;
const REQUIRE = "const { area, perimeter, label } = require('../src/shapes.js');\n";
const PLACES = { code: 'src/shapes.js', test: 'test/shapes.test.js' };

function npmProject(runner: string, fields: object, source: string, header: string, testOf: Layout['testOf']) {
  return project(
    runner,
    ['npm', 'test'],
    { ...PLACES, header, testOf },
    {
      'package.json': `${JSON.stringify(fields, null, 2)}\n`,
      [PLACES.code]: source,
      'test/label.test.js': header + testOf('label', "label('a')", "'a!'"),
    },
  );
}

const expects = (name, call, value) => `test('${name}', () => {\n  expect(${call}).toBe(${value});\n});\n`;

export const node = npmProject(
  'node --test',
  { scripts: { test: 'node --test' } },
  COMMONJS,
  `const { test } = require('node:test');\nconst assert = require('node:assert');\n${REQUIRE}`,
  (name, call, value) => `test('${name}', () => {\n  assert.equal(${call}, ${value});\n});\n`,
);

export const jest = npmProject('Jest', { scripts: { test: 'jest' } }, COMMONJS, REQUIRE, expects);

export const vitest = npmProject(
  'Vitest',
  { type: 'module', scripts: { test: 'vitest run --globals' } },
  functions('export '),
  "import { area, perimeter, label } from '../src/shapes.js';\n",
  expects,
);

export const mocha = npmProject(
  'Mocha',
  { scripts: { test: 'mocha' } },
  COMMONJS,
  `const assert = require('node:assert');\n${REQUIRE}`,
  (name, call, value) => `it('${name}', () => {\n  assert.equal(${call}, ${value});\n});\n`,
);

export const bun = {
  ...npmProject('Bun', {}, COMMONJS, `const { test, expect } = require('bun:test');\n${REQUIRE}`, expects),
  check: ['bun', 'test'],
};

export const pytest = project(
  'pytest',
  ['pytest'],
  {
    code: 'shapes.py',
    test: 'tests/test_shapes.py',
    header: 'import pytest\nfrom shapes import area, perimeter\n',
    testOf: (name, call, value) => `\ndef test_${name}():\n    assert ${call} == ${value}\n`,
  },
  {
    'pyproject.toml': '[project]\nname = "shapes"\nversion = "1.0"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    'shapes.py': `def area(w, h):
    return w + h

def perimeter(w, h):
    return 2 * (w + h)

def label(name):
    return name + '!'
`,
    'tests/test_label.py': "from shapes import label\n\ndef test_label():\n    assert label('a') == 'a!'\n",
  },
);

const GO_HEADER = 'package shapes\n\nimport "testing"\n';
const goTest = (name, call, value) =>
  `\nfunc Test_${name}(t *testing.T) {\n\tif got := ${call}; got != ${value} {\n\t\tt.Fatal(got)\n\t}\n}\n`;

export const go = project(
  'go test',
  ['go', 'test', '-v', './...'],
  { code: 'shapes.go', test: 'shapes_test.go', header: GO_HEADER, testOf: goTest },
  {
    'go.mod': 'module example.org/shapes\n\ngo 1.22\n',
    'shapes.go': `package shapes

func area(w, h int) int {
\treturn w + h
}

func perimeter(w, h int) int {
\treturn 2 * (w + h)
}

func label(name string) string {
\treturn name + "!"
}
`,
    'label_test.go': GO_HEADER + goTest('label', 'label("a")', '"a!"'),
  },
);

const LIB = 'src/lib.rs';
const rustTest = (name, call, value) =>
  `    #[test]\n    fn t_${name}() {\n        assert_eq!(${call}, ${value});\n    }\n`;
const RUST_CODE = `pub fn area(w: i32, h: i32) -> i32 {
    return w + h;
}
pub fn perimeter(w: i32, h: i32) -> i32 {
    return 2 * (w + h);
}
`;
const RUST_MODULE = `#[cfg(test)]\nmod tests {\n    use super::*;\n${rustTest('line', 'perimeter(1, 0)', 2)}${rustTest('oblong', 'perimeter(2, 3)', 10)}}\n`;

/** Its tests are a module of the code's own file. */
export const cargo = {
  ...project(
    'Cargo',
    ['cargo', 'test', '--offline'],
    { code: LIB, test: LIB, header: '', testOf: rustTest },
    {
      'Cargo.toml': '[package]\nname = "shapes"\nversion = "1.0.0"\nedition = "2021"\n',
      [LIB]: RUST_CODE + RUST_MODULE,
    },
  ),
  addTest: replace(LIB, /\}\n$/, `${rustTest('area', 'area(2, 3)', 6)}}\n`),
};

const reporting = (base: Project, check: string[], settings = {}) => ({ ...base, check, settings });
export const pytestWithReport = reporting(pytest, ['pytest', '--junitxml={report}']);
export const jestWithReport = reporting(jest, ['jest', '--json', '--outputFile={report}']);
export const bunWithReport = reporting(bun, ['bun', 'test', '--reporter=junit', '--reporter-outfile={report}']);
export const withFixedReport = reporting(pytest, ['pytest', '--junitxml=reports/all.xml'], {
  report: ['reports/*.xml'],
});

/** A workspace tool puts the label before each line. */
export const labelled = (label: string) =>
  variant(node, [], ['sh', '-c', `node --test >../out; code=$?; sed 's,^,${label},' ../out; exit $code`]);

export const covered = variant(jest, [
  append('test/label.test.js', jest.testOf('square', 'area(2, 2)', 4)),
  testScript('jest --coverage'),
  packageFields({ jest: { coverageThreshold: { global: { functions: 100 } } } }),
]);
export const addCube = append(jest.code, 'module.exports.cube = (n) => n ** 3;\n');
export const CUBE_TEST = jest.testOf('cube', 'cube(2)', 8);
export const addCubeFile = write('test/cube.test.js', `const { cube } = require('../src/shapes.js');\n${CUBE_TEST}`);

/** Without `-v`, Go counts only packages. */
export const quietGo = variant(go, [write('Makefile', 'test:\n\tgo test ./...\n')], ['make', 'test']);

export const SNAPSHOT = 'test/__snapshots__/shapes.test.js.snap';

export const jestWithSnapshot = variant(jest, [
  replace(jest.test, 'toBe(10)', 'toMatchSnapshot()'),
  write(SNAPSHOT, '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`oblong 1`] = `10`;\n'),
]);

export const SMOKE = 'test/smoke.js';
const smoke = write(SMOKE, `${REQUIRE}if (perimeter(2, 3) !== 10) process.exit(1);\n`);

/** The second part of its script prints no counts. */
export const withSmokeTest = variant(node, [
  replace(node.test, node.oblongTest, ''),
  smoke,
  testScript(`node --test test/*.test.js && node ${SMOKE}`),
]);

/** A missed threshold keeps the second part of its script from running. */
export const coveredWithSmokeTest = variant(covered, [
  replace(jest.test, jest.oblongTest, ''),
  smoke,
  testScript(`jest --coverage && node ${SMOKE}`),
]);

export const uncounted = variant(node, [smoke, testScript(`node ${SMOKE}`)]);

export const withFailingTest = (base: Project & Pick<typeof node, 'addTest'>) => variant(base, [base.addTest]);
