// Times the built command, whole process and warm cache, against the native tools.
import { dataIn } from './data.ts';
import { measure, type Work } from './measure.ts';
import { bsdtarToRhash, command, peakMegabytes, rhashCheck, timed } from './programs.ts';

export type { Figure } from './measure.ts';

export function benchCli(folder: string, runs: number, only?: string) {
  const data = dataIn(folder);
  // It exits 0 only if it has hashed every file.
  const verify = (evidence: string[], subject: string) => command('verify', ...evidence, '--root', subject);
  const folderWork = (tree) => ({ ours: timed(verify(tree.evidence, tree.folder)), baseline: rhashCheck(tree) });
  const archiveWork = (path) => ({ ours: timed(verify(data.project().evidence, path)), baseline: bsdtarToRhash(path) });
  const works: Work[] = [
    {
      name: 'verify, a folder of 10,000 files (200 MB), against rhash',
      atMost: 1.5,
      prepare: () => folderWork(data.project()),
    },
    {
      name: 'verify, 10,000 files in a .tar.gz, against bsdtar and rhash',
      atMost: 1.1,
      prepare: () => archiveWork(data.tarGz()),
    },
    {
      name: 'verify, 10,000 files in a .zip, against bsdtar and rhash',
      atMost: 0.9,
      prepare: () => archiveWork(data.zip()),
    },
    { name: 'verify, a folder of 500 large files (2 GB), against rhash', prepare: () => folderWork(data.largeFiles()) },
    {
      name: 'manifest, a folder of 10,000 files, against rhash',
      prepare: () => ({
        ours: timed(command('manifest', '--root', data.project().folder, '--include', '.')),
        baseline: timed(['rhash', '--sha256', '-r', data.project().folder]),
      }),
    },
    {
      name: 'verify, 100,000 files in a tar that all differ, against all matching',
      prepare() {
        const { tar, evidence, otherEvidence } = data.smallFiles(100_000);
        return { ours: timed(verify(otherEvidence, tar), { exit: 1 }), baseline: timed(verify(evidence, tar)) };
      },
    },
    {
      name: 'verify, peak memory with one 2 GiB file',
      unit: 'MB',
      atMost: 300,
      prepare: () => ({ ours: peakMegabytes(verify(data.oneFile(2048).evidence, data.oneFile(2048).folder)) }),
    },
  ];
  return measure(works, runs, only);
}
