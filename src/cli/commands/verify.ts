import { Command, InvalidArgumentError, Option } from 'commander';
import { decodeJsonText } from '../../lib/encoding/json-text.ts';
import { DIGEST } from '../../lib/encoding/sha256.ts';
import { toMarkdown } from '../../lib/report/markdown.ts';
import { exitCodeOf, toReport } from '../../lib/report/report.ts';
import type { VerifyRequest } from '../../lib/request.ts';
import type { Input } from '../../lib/sources/input.ts';
import { parseChangedPaths } from '../../lib/checks/subject/changed-paths.ts';
import { verify } from '../../lib/verify.ts';
import { InputArguments, readArgument } from '../arguments.ts';
import { expectFiles } from '../../node/disk/hash-files.ts';
import { EvidenceError } from '../../lib/errors.ts';
import { given } from '../../node/system-errors.ts';
import { once, withExample } from '../options.ts';
import { printJson, styleOf, toStdout, warn, runOptions } from '../terminal/streams.ts';
import { describeVerification } from '../terminal/verification.ts';

interface Flags {
  root?: string;
  intent?: string;
  expect?: string;
  changed?: string;
  json?: boolean;
  markdown?: boolean;
  site?: string;
}

const LOCAL_SITE = 'http://localhost:4321/';

function digest(value: string, earlier?: string): string {
  if (!DIGEST.test(value.toLowerCase())) throw new InvalidArgumentError('Give the verdict’s digest: 64 hex digits.');
  return once(value, earlier);
}

function siteAddress(site: string | undefined): string {
  if (!site) {
    warn(`Rules link to ${LOCAL_SITE}. Name your copy of the site with --site or AO_EVIDENCE_SITE.`);
    return LOCAL_SITE;
  }
  if (!/^https?:\/\//i.test(site) || !URL.canParse(site)) {
    const hint = 'Give the site’s whole address, such as https://acme.github.io/agentops-evidence/.';
    throw new EvidenceError('request.invalid', `${given('--site or AO_EVIDENCE_SITE', site)} is not a web address.`, {
      hint,
    });
  }
  const { origin, pathname } = new URL(site);
  // A parenthesis would end a Markdown link.
  return origin + pathname.replaceAll('(', '%28').replaceAll(')', '%29');
}

async function readChanged(path: string): Promise<string[]> {
  const text = decodeJsonText(await readArgument('--changed', path));
  if (typeof text !== 'string') {
    const hint = 'Save the list as UTF-8: `git diff --name-only --output=FILE` does so in any shell.';
    throw new EvidenceError('request.invalid', `Cannot read ${given('--changed', path)}. ${text.message}`, { hint });
  }
  const paths = parseChangedPaths(text);
  if (paths.length === 0) warn(`${given('--changed', path)} lists no path.`);
  return paths;
}

const BYTES_PER_ENTRY = 150;

/** A long manifest beside a folder means much hashing, and the threads for it can start while the manifest is read. */
function expectFilesFrom(inputs: Input[]) {
  if (!inputs.some((input) => input.type === 'folder')) return;
  for (const input of inputs) if (input.type === 'file') expectFiles(input.bytes.size / BYTES_PER_ENTRY);
}

async function requestFrom(paths: string[], flags: Flags): Promise<VerifyRequest> {
  const opener = new InputArguments();
  const inputs: Input[] = [];
  for (const path of paths) inputs.push(await opener.open('', path));
  const subject = flags.root === undefined ? undefined : await opener.open('--root', flags.root);
  const intent = flags.intent === undefined ? undefined : await opener.open('--intent', flags.intent);
  if (intent?.type === 'folder')
    throw new EvidenceError('request.invalid', `${given('--intent', intent.name)} is a folder.`, {
      hint: 'Name a file.',
    });
  expectFilesFrom([...inputs, subject ?? []].flat());
  const changed = flags.changed === undefined ? undefined : await readChanged(flags.changed);
  return { inputs, subject, intent, expect: flags.expect, changed };
}

async function run(paths: string[], flags: Flags) {
  const site = flags.markdown ? siteAddress(flags.site) : undefined;
  const verification = await verify(await requestFrom(paths, flags), runOptions());
  process.exitCode = exitCodeOf(verification);
  if (flags.json) printJson(toReport(verification));
  else if (flags.markdown) toStdout(toMarkdown(verification, site));
  else toStdout(describeVerification(verification, styleOf(process.stdout)));
}

const EXIT_CODES = `
Exit codes:
  0  consistent, and every verdict is PASS
  1  inconsistent: a check failed
  2  unchecked: no evidence was read, or the command was used wrongly
  3  incomplete: nothing failed, and something could not be checked
  4  consistent, and a verdict is FAIL or NOT_PROVEN`;

export const verifyCommand = withExample(
  new Command('verify')
    .description('check that verdicts, intents, manifests and files agree')
    .argument('<path...>', 'files, folders and archives, in any order; - is standard input')
    .option('--root <path>', 'the folder or archive to compare with the manifest', once)
    .option('--intent <file>', 'the only file to try as the intent', once)
    .option('--expect <digest>', 'the verdict that is meant', digest)
    .option(
      '--changed <file>',
      'paths that must be in the manifest’s scope, as `git diff --name-only` lists them; - is standard input',
      once,
    )
    .option('--json', 'print the report as JSON')
    .addOption(new Option('--markdown', 'print a summary for a review comment').conflicts('json'))
    .addOption(new Option('--site <url>', 'the site that --markdown links rules to').env('AO_EVIDENCE_SITE'))
    .addHelpText('after', EXIT_CODES)
    .action(run),
  'ao-evidence verify evidence.tar.gz --root . --intent intent.md',
);
