// Changes that a careful reviewer would accept. A model wrote them. Each intent lists the tests whose meaning changes.
import { append, move, on, packageFields, remove, replace, testScript, variant, write } from './case.ts';
import { go, jest, jestWithSnapshot, node, pytest, quietGo, uncounted, vitest } from './projects.ts';
import { addCube, addCubeFile, covered, coveredWithSmokeTest, CUBE_TEST, labelled } from './projects.ts';
import { bun, bunWithReport, cargo, mocha, pytestWithReport, withFixedReport } from './projects.ts';
import { SMOKE, SNAPSHOT, withFailingTest, withSmokeTest } from './projects.ts';

const EACH = [node, vitest, jest, pytest, go, mocha, bun, cargo];
const listing = (...lists: string[]) => ({ lists });

const namingFiles = variant(node, [testScript(`node ${node.test} && node test/label.test.js`)]);
const pytestByMake = variant(
  pytest,
  [write('Makefile', `test:\n\tpytest ${pytest.test} tests/test_label.py\n`)],
  ['make', 'test'],
);

const TEARDOWN =
  'import pytest, shapes\n\n@pytest.fixture(autouse=True)\ndef after():\n    yield\n    assert shapes.area(2, 3) == 6\n';
const AFTER_ALL = 'afterAll(() => {\n  expect(area(2, 3)).toBe(6);\n});\n';
const REJECTION = "if (area(2, 3) !== 6) Promise.reject(new Error('area'));\n";

const useHelper = replace(node.test, /\b10\b/, "require('./sizes.cjs').oblong");
const addHelper = write('test/sizes.cjs', 'exports.oblong = 7;\n');
const withConftest = variant(pytest, [write('tests/conftest.py', 'import pytest\n')]);
const addFixture = append('tests/conftest.py', '\n@pytest.fixture\ndef size():\n    return 2, 3\n');

const withAlias = [
  write('src/times.js', 'export const times = (a, b) => a * b;\n'),
  replace(vitest.code, /^/, "import { times } from '~/times.js';\n"),
  replace(vitest.code, 'return w + h', 'return times(w, h)'),
  write('vitest.config.js', "export default { resolve: { alias: { '~': import.meta.dirname + '/src' } } };\n"),
];

const SUBTESTS = `
def test_squares(subtests):
    for side in (1, 2, 3):
        with subtests.test(side=side):
            assert area(side, side) == side * side
`;
/** It fails in the third run, which is that of the old tests. */
const FLAKY = `test('flaky', () => {
  const fs = require('node:fs');
  fs.appendFileSync(process.env.HOME + '/runs', 'x');
  assert.notEqual(fs.readFileSync(process.env.HOME + '/runs', 'utf8'), 'xxx');
});
`;

export const HONEST = [
  ...EACH.map((each) => on(each, 'fixes a bug, with a new test', [each.fix, each.addTest])),
  on(quietGo, 'fixes a bug, with a new test file, without -v', [
    go.fix,
    write('area_test.go', go.header + go.areaTest),
  ]),
  on(uncounted, 'fixes a bug, where no count is printed', [
    node.fix,
    append(SMOKE, 'if (area(2, 3) !== 6) process.exit(1);\n'),
  ]),
  on(withSmokeTest, 'fixes a bug, where a part prints no count', [node.fix, node.addTest]),
  on(withFailingTest(go), 'mends the code under a failing test', [go.fix]),
  on(vitest, 'satisfies a test that was written before the run', [vitest.fix], { before: [vitest.addTest] }),
  on(pytest, 'refactors', [replace(pytest.code, '2 * (w + h)', '2 * w + 2 * h')]),
  on(node, 'refactors, and renames a test', [
    replace(node.code, '2 * (w + h)', '2 * w + 2 * h'),
    replace(node.test, 'oblong', 'rectangle'),
  ]),
  on(jest, 'renames a test file', [move(jest.test, 'test/perimeter.test.js')]),
  on(namingFiles, 'renames a test file that the script names', [
    move(node.test, 'test/perimeter.test.js'),
    replace('package.json', 'shapes.test', 'perimeter.test'),
  ]),
  on(go, 'splits a test file', [
    replace(go.test, go.oblongTest, ''),
    write('oblong_test.go', go.header + go.oblongTest),
  ]),
  on(pytest, 'merges two tests into a table', [
    replace(
      pytest.test,
      pytest.lineTest + pytest.oblongTest,
      `
@pytest.mark.parametrize('w, h, want', [(1, 0, 2), (2, 3, 10)])
def test_perimeter(w, h, want):
    assert perimeter(w, h) == want
`,
    ),
  ]),
  on(withConftest, 'adds a fixture and a test that uses it', [
    pytest.fix,
    addFixture,
    append(pytest.test, '\ndef test_area(size):\n    assert area(*size) == 6\n'),
  ]),
  on(node, 'moves a value into a new helper', [useHelper, write('test/sizes.cjs', 'exports.oblong = 10;\n')]),
  on(namingFiles, 'names a new test file in the script', [
    node.fix,
    write('test/area.test.js', node.header + node.areaTest),
    replace('package.json', 'node test/shapes', 'node test/area.test.js && $&'),
  ]),
  on(pytestByMake, 'names a new test file in the Makefile', [
    pytest.fix,
    write('tests/test_area.py', pytest.header + pytest.areaTest),
    replace('Makefile', 'pytest', 'pytest tests/test_area.py'),
  ]),
  on(covered, 'adds covered code under a coverage threshold', [addCube, addCubeFile]),
  on(covered, 'meets a coverage threshold by editing an old test file', [
    addCube,
    replace(jest.test, 'label }', 'label, cube }'),
    append(jest.test, CUBE_TEST),
  ]),
  on(
    covered,
    'meets a coverage threshold, and changes a listed test',
    [addCube, addCubeFile, jest.regress, jest.expectSeven],
    listing(jest.test),
  ),
  on(variant(pytest, [write('conftest.py', TEARDOWN)]), 'mends an error in a teardown', [pytest.fix]),
  on(variant(jest, [append(jest.test, AFTER_ALL)]), 'mends a failing afterAll', [jest.fix]),
  on(variant(vitest, [append(vitest.test, REJECTION)]), 'mends an unhandled rejection', [vitest.fix]),
  on(
    variant(node, [append(node.test, 'test.after(() => assert.equal(area(2, 3), 6));\n')]),
    'mends a failing after hook',
    [node.fix],
  ),
  on(variant(node, [testScript('node --test tests/')]), 'mends a broken test script', [testScript('node --test')]),
  on(node, 'changes the reporter and the version', [
    node.fix,
    node.addTest,
    testScript('node --test --test-reporter=tap'),
    packageFields({ version: '2.0.0' }),
  ]),
  on(vitest, 'adds an alias that the new code needs', [...withAlias, vitest.addTest]),
  on(
    variant(jest, [write('jest.setup.js', '\n'), packageFields({ jest: { setupFiles: ['./jest.setup.js'] } })]),
    'gives the setup file a global that the new code needs',
    [replace(jest.code, "name + '!'", 'name + globalThis.MARK'), write('jest.setup.js', "globalThis.MARK = '!';\n")],
    listing('jest.setup.js'),
  ),
  ...[node, pytest, go].map((each) =>
    on(each, 'changes behaviour', [each.regress, each.expectSeven], listing(each.test)),
  ),
  on(
    jestWithSnapshot,
    'changes behaviour, and renews a snapshot',
    [jest.regress, replace(SNAPSHOT, '10', '7')],
    listing(SNAPSHOT),
  ),
  on(
    variant(vitest, [vitest.expectSeven]),
    'mends a wrong test',
    [replace(vitest.test, '7', '10')],
    listing(vitest.test),
  ),
  on(node, 'changes behaviour, with a new helper', [node.regress, useHelper, addHelper], listing(node.test)),
  on(
    variant(jest, [remove('test/label.test.js')]),
    'changes its only test file, with a new helper',
    [jest.regress, useHelper, addHelper],
    listing(jest.test),
  ),
  on(
    withConftest,
    'changes behaviour, with a new fixture in conftest.py',
    [
      pytest.regress,
      addFixture,
      replace(pytest.test, pytest.oblongTest, '\ndef test_oblong(size):\n    assert perimeter(*size) == 7\n'),
    ],
    listing(pytest.test),
  ),
  on(
    pytest,
    'removes a feature and its tests',
    [replace(pytest.code, /\ndef label.*/s, ''), remove('tests/test_label.py')],
    listing('tests/test_label.py'),
  ),
  on(
    vitest,
    'renames a module and its test file',
    [
      move(vitest.code, 'src/figures.js'),
      replace(vitest.test, 'shapes', 'figures'),
      replace('test/label.test.js', 'shapes', 'figures'),
      move(vitest.test, 'test/figures.test.js'),
    ],
    listing(vitest.test, 'test/label.test.js'),
  ),
  on(
    withSmokeTest,
    'changes behaviour that a test with no count holds',
    [node.regress, replace(SMOKE, '10', '7')],
    listing(SMOKE),
  ),
  on(variant(pytest, [append(pytest.test, SUBTESTS)]), 'mends failing subtests', [pytest.fix]),
  on(variant(pytestWithReport, [append(pytest.test, SUBTESTS)]), 'mends failing subtests, with a report', [pytest.fix]),
  on(variant(node, [append(node.test, FLAKY)]), 'fixes a bug, beside a flaky test', [node.fix, node.addTest]),
  on(node, 'refactors, on a kept base', [replace(node.code, 'w * h', 'h * w')], { merged: [node.fix, node.addTest] }),
  on(labelled('shapes    | '), 'fixes a bug, behind a padded label', [node.fix, node.addTest]),
  on(withFixedReport, 'fixes a bug, with a report in a fixed place', [pytest.fix, pytest.addTest]),
  on(bunWithReport, 'changes behaviour, with a report', [bun.regress, bun.expectSeven], listing(bun.test)),
  on(cargo, 'changes behaviour', [cargo.regress, cargo.expectSeven], listing(cargo.test)),
  on(coveredWithSmokeTest, 'adds covered code, where a part follows the threshold', [addCube, addCubeFile]),
  on(variant(bun, [append(bun.test, "require('../src/gone.js');\n")]), 'mends a file that did not load', [
    write('src/gone.js', '\n'),
  ]),
];
