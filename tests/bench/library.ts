// Times the built library's `verify` inside a new process, so without Node's start-up and with nothing warmed.
import { pathToFileURL } from 'node:url';
import { dataIn } from './data.ts';
import { measure, type Work } from './measure.ts';
import { bsdtarToRhash, built, NODE, rhashCheck, run } from './programs.ts';

const SCRIPT = `
import { verify } from '${pathToFileURL(built('index.js'))}';
import { diskInput, nodeHasher } from '${pathToFileURL(built('node.js'))}';
const start = performance.now();
const [subject, ...inputs] = process.argv.slice(1).map((path) => diskInput(path));
const { outcome } = await verify({ inputs, subject }, { hasher: nodeHasher });
if (outcome !== 'consistent') throw new Error(outcome);
console.log((performance.now() - start) / 1000);
`;

export function benchLibrary(folder: string, runs: number, only?: string) {
  const data = dataIn(folder);
  const verify = (subject: string) => () =>
    Number(run([NODE, '--input-type=module', '-e', SCRIPT, subject, ...data.project().evidence]));
  const archiveWork = (path: string) => ({ ours: verify(path), baseline: bsdtarToRhash(path) });
  const works: Work[] = [
    {
      name: 'verify(), a folder of 10,000 files (200 MB), against rhash',
      prepare: () => ({ ours: verify(data.project().folder), baseline: rhashCheck(data.project()) }),
    },
    { name: 'verify(), 10,000 files in a .tar.gz, against bsdtar and rhash', prepare: () => archiveWork(data.tarGz()) },
    { name: 'verify(), 10,000 files in a .zip, against bsdtar and rhash', prepare: () => archiveWork(data.zip()) },
  ];
  return measure(works, runs, only);
}
