import { rmSync } from 'node:fs';
import { chainOf, manifestOfDigests, packTar, packZip, writeFiles } from '../support/on-disk.ts';
import { makeLargeFile, makeStore, makeTree } from './data.ts';
import { openStopwatch } from './stopwatch.ts';

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const CONSISTENT = /^consistent/;
const FILES_MATCH = /^incomplete.*Every file matches/;

/** `only` picks the works whose name has it. */
export async function benchPage(data, runs, only = '') {
  const { ours, bare, close } = await openStopwatch(data);
  const rows = [];
  let longestTask = 0;

  /** The two sides take turns, so that a slow moment of the machine falls on both. */
  async function compare(work, limit, prepare, unit = 's') {
    if (!work.includes(only)) return;
    console.error(work);
    const [measured, against, isOursToo] = prepare();
    const [first, second] = [[], []];
    for (let run = 0; run < (unit === 'MB' ? Math.min(runs, 3) : runs); run++) {
      first.push(await measured());
      if (against) second.push(await against());
    }
    const tasks = [...first, ...(isOursToo ? second : [])].map((timing) => timing.longestTask);
    console.error(`  longest task of each run, in ms: ${tasks.join(', ')}`);
    longestTask = Math.max(longestTask, ...tasks);
    const [mine, baseline] = [first, second].map((timings) =>
      median(timings.map((timing) => (unit === 'MB' ? timing.megabytes : timing.seconds))),
    );
    const ratio = against && mine / baseline;
    rows.push({
      work,
      ours: mine,
      baseline,
      unit,
      ratio,
      target: limit ? `at most ${limit} times` : 'none',
      met: !limit || ratio <= limit,
    });
  }

  const once = (make) => {
    let made;
    return () => (made ??= make());
  };
  const project = once(() => makeTree(`${data}/project`, 10_000, 20_000));
  const againstBare = (pack, expected) => () => {
    const subject = pack(project().folder);
    return [ours([...project().evidence, subject], expected), bare(subject, 10_000)];
  };
  const smallFiles = (count) => {
    const tree = makeTree(`${data}/small-${count}`, count, 2000);
    const tar = packTar(tree.folder);
    rmSync(tree.folder, { recursive: true });
    return { ...tree, tar, paths: [...tree.evidence, tar] };
  };
  const many = once(() => smallFiles(100_000));

  try {
    await compare('10,000 files (200 MB) in a tar, against a bare loop', 1.5, againstBare(packTar, CONSISTENT));
    await compare(
      'The same as a dropped folder, against a bare loop',
      0.7,
      againstBare((folder) => folder, FILES_MATCH),
    );
    await compare('The same as a zip, against bare fflate', 2, againstBare(packZip, CONSISTENT));
    await compare('100,000 files of 2 kB in a tar, against 10,000', 12, () => [
      ours(many().paths, CONSISTENT),
      ours(smallFiles(10_000).paths, CONSISTENT),
      true,
    ]);
    await compare('The same 100,000 files, all different from the manifest', undefined, () => {
      const other = manifestOfDigests(
        Object.fromEntries(Object.keys(many().digests).map((path) => [path, 'd'.repeat(64)])),
      );
      return [ours([...writeFiles(`${data}/other`, chainOf(other)), many().tar], /^inconsistent.*100,000/)];
    });
    const store = (count) =>
      ours(makeStore(`${data}/store-${count}`, count), new RegExp(`^incomplete.*${count.toLocaleString('en')} PASS`));
    await compare('A store of 10,000 verdicts in a tar, against 1,000', 12, () => [store(10_000), store(1000), true]);
    const large = (gibibytes) => ours(makeLargeFile(`${data}/large-${gibibytes}`, gibibytes), FILES_MATCH);
    await compare(
      'Peak memory of the tab for one 4 GiB file, against 1 GiB',
      1.2,
      () => [large(4), large(1), true],
      'MB',
    );
  } finally {
    close();
  }
  // The browser reports only tasks of 50 ms and more, so 0 means that there was none.
  return [
    ...rows,
    {
      work: 'Longest main-thread task in any run above (0: none reached 50 ms)',
      ours: longestTask,
      unit: 'ms',
      target: 'at most 100 ms',
      met: longestTask <= 100,
    },
  ];
}
