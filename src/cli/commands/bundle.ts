import { Command, InvalidArgumentError } from 'commander';
import { basename } from 'node:path';
import { refuseDryRun, withExample, withUpstreamFlags } from '../options.ts';
import { printJson, warn } from '../terminal/streams.ts';

interface Flags {
  evidenceRoot: string;
  verdict: string;
  out: string;
  dryRun?: boolean;
}

function verdictDigest(value: string): string {
  const digest = /^([0-9a-f]{64})(\.json)?$/.exec(basename(value).toLowerCase())?.[1];
  if (!digest) throw new InvalidArgumentError('Give the artifact_digest or the path that store-verdict printed.');
  return digest;
}

function archiveName(value: string): string {
  if (!/\.(tar\.gz|tgz)$/i.test(value)) throw new InvalidArgumentError('The name must end in .tar.gz or .tgz.');
  return value;
}

async function run(flags: Flags) {
  refuseDryRun(flags);
  const { stepOptions } = await import('../steps.ts');
  const { writeBundle } = await import('../../node/create/write-bundle.ts');
  const { evidenceRoot: store, verdict, out } = flags;
  const { content, paths, existed, path, warnings } = await writeBundle({ store, verdict, out }, stepOptions());
  warnings.forEach(warn);
  printJson({ artifact_digest: verdict, bytes: content.length, files: paths, idempotent: existed, path });
}

const command = new Command('bundle')
  .description('pack one verdict with its intent, manifests, receipts and signatures')
  .requiredOption('--evidence-root <dir>', 'the store to read')
  .requiredOption('--verdict <digest>', 'the verdict’s digest, or its path in the store', verdictDigest)
  .requiredOption('--out <file>', 'the .tar.gz to write', archiveName)
  .action(run);

export const bundleCommand = withExample(
  withUpstreamFlags(command),
  'ao-evidence bundle --evidence-root ../evidence --verdict "$digest" \\',
  '  --out ../evidence.tar.gz',
);
