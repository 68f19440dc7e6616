// Times the built command, whole process and warm cache, against a bare serial Python loop.
import { spawnSync } from 'node:child_process';
import { randomFillSync } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export interface Figure {
  work: string;
  ours: number;
  baseline?: number;
  unit: 's' | 'MB';
  target: string;
  ratio?: number;
  met: boolean;
}

const CLI = fileURLToPath(new URL('../../build/cli.cjs', import.meta.url));
const MOST_MB = 300;

const PYTHON_LOOP = `
import hashlib, os, sys
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(folder, name), 'rb') as file:
            hashlib.sha256(file.read()).hexdigest()
`;

const PEAK_MB = `
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak * (1 if sys.platform == 'darwin' else 1024) / 1e6)
`;

function run([program, ...args]: string[]): string {
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}: ${stderr}`);
  return stdout;
}

function seconds(command: string[]): number {
  const start = performance.now();
  run(command);
  return (performance.now() - start) / 1000;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

function writeTree(root: string, files: number, bytes: number) {
  for (let index = 0; index < files; index++) {
    const path = join(root, `package-${index % 10}`, `module-${index % 200}`, `file-${index}.bin`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, randomFillSync(Buffer.allocUnsafe(bytes)), { flush: bytes > 1e6 });
  }
}

/** The two commands to measure. `verify` gets a whole chain, and exits 0 only if it has hashed every file. */
function commandsFor(folder: string, root: string): Record<'manifest' | 'verify', string[]> {
  const cli = (...args: string[]) => [process.execPath, CLI, ...args];
  const manifest = cli('manifest', '--root', root, '--include', '.');
  const write = (name: string, content: string) => (writeFileSync(join(folder, name), content), join(folder, name));
  const loose = [write('manifest.json', run(manifest)), write('intent.md', 'Hash every file.\n')];
  return { manifest, verify: cli('verify', '--root', root, ...loose, write('verdict.json', passFor(loose))) };
}

/** Sealed by Python, since `store-verdict` would refuse a data folder that lies in a Git work tree. */
function passFor([manifest, intent]: string[]): string {
  const script = `
import hashlib, json, sys
sha = lambda data: hashlib.sha256(data).hexdigest()
verdict = dict(schema_version='verdict.v2', acceptance_digest=sha(open(sys.argv[2], 'rb').read()),
    subject_manifest_digest=json.load(open(sys.argv[1]))['canonical_manifest_digest'],
    author_context_id='author', validator_context_id='validator',
    freshness_attestation=dict(source='caller', attester_identity='bench'), verdict='PASS',
    criteria=[dict(id='AC-1', result='PASS', evidence_refs=['bench'])], findings=[], evidence_refs=['bench'],
    checked=['bench'], not_checked=[], validated_at='2026-09-09T12:00:00Z')
verdict['artifact_digest'] = sha(json.dumps(verdict, sort_keys=True, separators=(',', ':')).encode())
print(json.dumps(verdict))
`;
  return run(['python3', '-c', script, manifest, intent]);
}

function compare(folder: string, label: string, files: number, bytes: number, most: number, runs: number): Figure[] {
  const root = join(folder, 'subject');
  writeTree(root, files, bytes);
  // The interpreter itself, in case python3 is a version manager's wrapper script.
  const python = run(['python3', '-c', 'import sys; print(sys.executable)']).trim();
  const commands = { baseline: [python, '-c', PYTHON_LOOP, root], ...commandsFor(folder, root) };
  const rounds = Array.from({ length: runs + 1 }, () => Object.values(commands).map(seconds)).slice(1);
  const [baseline, ...medians] = Object.keys(commands).map((_, column) => median(rounds.map((round) => round[column])));
  return ['manifest', 'verify'].map((name, index) => {
    const ratio = medians[index] / baseline;
    const target = `at most ${most} × Python`;
    return { work: `${name}, ${label}`, ours: medians[index], baseline, unit: 's', target, ratio, met: ratio <= most };
  });
}

function memory(folder: string, runs: number): Figure[] {
  const root = join(folder, 'subject');
  mkdirSync(root);
  writeFileSync(join(root, 'large.bin'), '');
  truncateSync(join(root, 'large.bin'), 4 * 2 ** 30);
  return Object.entries(commandsFor(folder, root)).map(([name, command]) => {
    const peaks = Array.from({ length: Math.min(runs, 3) }, () => Number(run(['python3', '-c', PEAK_MB, ...command])));
    const ours = median(peaks);
    const work = `${name}, peak memory with one 4 GiB file`;
    return { work, ours, unit: 'MB', target: `under ${MOST_MB} MB`, met: ours < MOST_MB };
  });
}

/** Medians of `runs` interleaved rounds, after one to warm the cache. Each set of data is deleted once measured. */
export async function benchCli(dataFolder: string, runs: number): Promise<Figure[]> {
  mkdirSync(dataFolder, { recursive: true });
  const works = [
    (folder: string) => compare(folder, '10,000 files (200 MB)', 10_000, 20_000, 1.5, runs),
    (folder: string) => compare(folder, '200 files (2 GB)', 200, 10_000_000, 0.7, runs),
    (folder: string) => memory(folder, runs),
  ];
  return works.flatMap((work) => {
    const folder = mkdtempSync(join(dataFolder, 'cli-'));
    try {
      return work(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  });
}
