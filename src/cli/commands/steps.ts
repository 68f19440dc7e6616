// The step-by-step commands, which take the flags of `ao provenance`.
import { basename } from 'node:path';
import { Command, InvalidArgumentError, Option, type OptionValues } from 'commander';
import type { Result } from '../../lib/contracts/fields.ts';
import { outputOption, repeated, seconds, withExample, type FlagsOf } from '../options.ts';

const printOption = (...fields: string[]) =>
  new Option('--print <field>', 'print only this field of the result').choices(fields).conflicts('json');

function helperVersion(version: string): string {
  if (version !== '1') throw new InvalidArgumentError('Only version 1 is supported.');
  return version;
}

/** The flags that scripts written for `ao provenance` pass to every command. */
function withUpstreamFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
  json = 'print JSON, as is the default',
) {
  return command
    .option('--json', json)
    .addOption(outputOption())
    .option('--dry-run', 'refuse to write anything')
    .option('--helper-version <version>', 'stop unless this is 1', helperVersion);
}

const storeRootOption = () =>
  new Option('--evidence-root <dir>', 'the store: an existing folder outside any Git repository');

const excludeGitRootOption = () =>
  new Option('--exclude-git-root <dir>', 'Git storage that the store must not overlap (repeatable)').argParser(
    repeated,
  );

function withStoreFlags<Args extends unknown[], Flags extends OptionValues>(command: Command<Args, Flags>) {
  return command.addOption(storeRootOption().makeOptionMandatory()).addOption(excludeGitRootOption());
}

export const snapshotIntentCommand = withExample(
  withUpstreamFlags(
    withStoreFlags(
      new Command('snapshot-intent')
        .description('store an intent’s exact bytes under their digest')
        .requiredOption('--source <file>', 'the intent; - is standard input'),
    ),
  ),
  'ao-evidence snapshot-intent --source intent.md --evidence-root ../evidence',
);
export type SnapshotIntentFlags = FlagsOf<typeof snapshotIntentCommand>;

export const manifestCommand = withExample(
  withUpstreamFlags(
    new Command('manifest')
      .description('derive a subject-manifest.v1 from a folder')
      .requiredOption('--root <dir>', 'the top of the subject')
      .requiredOption('--include <path>', 'a file or folder to cover, taken literally (repeatable)', repeated)
      .option('--exclude <pattern>', 'a path or pattern to skip (repeatable)', repeated)
      .option('--base-manifest <file>', 'the manifest from before the change, for deletions')
      .option('--git-metadata-json <json>', 'notes to attach, as an object of strings and nulls')
      .option('--out <path>', 'also store the manifest, at this path within --evidence-root')
      .addOption(storeRootOption())
      .addOption(excludeGitRootOption()),
  ),
  'ao-evidence manifest --root . --include . --exclude .git \\',
  '  --evidence-root ../evidence --out base.json',
);
export type ManifestFlags = FlagsOf<typeof manifestCommand>;

export const verifyManifestCommand = withExample(
  withUpstreamFlags(
    new Command('verify-manifest')
      .description('check that a folder still matches a manifest')
      .requiredOption('--root <dir>', 'the top of the subject')
      .requiredOption('--manifest <file>', 'the manifest')
      .option('--base-manifest <file>', 'its base, if it was derived against one'),
  ),
  'ao-evidence verify-manifest --root . --manifest ../evidence/base.json',
);
export type VerifyManifestFlags = FlagsOf<typeof verifyManifestCommand>;

export const changedCommand = withExample(
  withUpstreamFlags(
    new Command('changed')
      .description('list what changed between two manifests, and compare it with a write scope')
      .requiredOption('--base-manifest <file>', 'the manifest from before the change')
      .requiredOption('--manifest <file>', 'the manifest from after it')
      .option('--write-scope <pattern...>', 'the paths and patterns that may change (repeatable)', repeated)
      .addOption(printOption('scope_result')),
  ),
  'ao-evidence changed --base-manifest ../evidence/base.json \\',
  "  --manifest ../evidence/subject.json --write-scope src 'tests/*.js'",
);
export type ChangedFlags = FlagsOf<typeof changedCommand>;

const CHECK_EXIT_CODES = `
Exit codes:
  The program's own, or 128 plus the signal that ended it; 124 after --timeout.
  With no receipt: 125, or 126 if it cannot be run, or 127 if it is not found,
  or 128 plus the signal that cancelled this command.`;

export const checkCommand = withExample(
  withUpstreamFlags(
    withStoreFlags(
      new Command('check')
        .description('run one check on a subject, and store a receipt to cite')
        .usage('[options] -- <command...>')
        .argument('<command...>', 'the program and its arguments, run in --root with no shell')
        .requiredOption('--root <dir>', 'the top of the subject')
        .requiredOption('--manifest <file>', 'the manifest that the subject must match before and after')
        .option('--timeout <seconds>', 'stop the program after this long', seconds)
        .passThroughOptions()
        .addHelpText('after', CHECK_EXIT_CODES),
    ),
    'print the reference, the path and the receipt as JSON',
  ),
  'ao-evidence check --root . --manifest ../evidence/subject.json \\',
  '  --evidence-root ../evidence --timeout 600 -- npm test',
);
export type CheckFlags = FlagsOf<typeof checkCommand>;

const RESULTS: Result[] = ['PASS', 'FAIL', 'NOT_PROVEN'];

export const storeVerdictCommand = withExample(
  withUpstreamFlags(
    withStoreFlags(
      new Command('store-verdict')
        .description('bind a validator’s draft to its intent and subject, and store the verdict')
        .requiredOption('--root <dir>', 'the top of the subject, which is checked again')
        .requiredOption('--draft <file>', 'the validator’s judgment, as JSON')
        .requiredOption('--intent-source <file>', 'the intent that was judged against')
        .requiredOption('--subject-manifest <file>', 'the manifest that was judged')
        .option('--base-manifest <file>', 'its base, if it was derived against one')
        .requiredOption('--author-context-id <id>', 'who made the change')
        .requiredOption('--validator-context-id <id>', 'who judged it')
        .addOption(
          new Option('--freshness-source <source>', 'which side attests that the validator was fresh')
            .choices(['runtime', 'caller'])
            .makeOptionMandatory(),
        )
        .requiredOption('--freshness-attester-id <id>', 'who attests it')
        .addOption(
          new Option('--scope-result <result>', 'the scope_result of `changed`').choices(RESULTS).makeOptionMandatory(),
        )
        .addOption(printOption('artifact_digest', 'path', 'verdict')),
    ),
  ),
  'ao-evidence store-verdict --root . --evidence-root ../evidence \\',
  '  --draft ../draft.json --intent-source intent.md \\',
  '  --subject-manifest ../evidence/subject.json \\',
  '  --base-manifest ../evidence/base.json \\',
  '  --author-context-id author-1 --validator-context-id validator-1 \\',
  '  --freshness-source caller --freshness-attester-id ci --scope-result PASS',
);
export type StoreVerdictFlags = FlagsOf<typeof storeVerdictCommand>;

function verdictDigest(value: string): string {
  const digest = /^([0-9a-f]{64})(\.json)?$/.exec(basename(value).toLowerCase())?.[1];
  if (!digest) throw new InvalidArgumentError('Give the artifact_digest or the path that store-verdict printed.');
  return digest;
}

function archiveName(value: string): string {
  if (!/\.(tar\.gz|tgz)$/i.test(value)) throw new InvalidArgumentError('The name must end in .tar.gz or .tgz.');
  return value;
}

export const bundleCommand = withExample(
  withUpstreamFlags(
    new Command('bundle')
      .description('pack one verdict with its intent, manifests, receipts and signatures')
      .requiredOption('--evidence-root <dir>', 'the store to read')
      .requiredOption('--verdict <digest>', 'the verdict’s digest, or its path in the store', verdictDigest)
      .requiredOption('--out <file>', 'the .tar.gz to write', archiveName),
  ),
  'ao-evidence bundle --evidence-root ../evidence --verdict "$digest" \\',
  '  --out ../evidence.tar.gz',
);
export type BundleFlags = FlagsOf<typeof bundleCommand>;
