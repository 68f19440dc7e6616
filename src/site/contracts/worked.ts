// Shell commands that redo a digest without this project's code.
// The digests that they must print are those of the examples, which the engine accepts.
import { canonicalJson } from '../../lib/encoding/canonical.ts';
import { crlf, sha256, stored } from '../conformance/kit/files.ts';
import * as project from '../examples/project.ts';

const { verdict, fullVerdict, manifest, manifestWithBase, report } = project;

/** `text` must end in a newline, as every here-document does. */
const feed = (command: string, text: string, then = '') => `${command} <<'END'${then}\n${text}END`;
const lines = (...all: string[]) => all.join('\n');
const summed = (digest: string) => `${digest}  -`;
const sumOf = (text: string) => ({ commands: feed('sha256sum', text), output: summed(sha256(text)) });

const CANONICAL = `text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)`;
const PRINT_DIGEST = 'print(hashlib.sha256(text.encode()).hexdigest())';

function python(steps: string[], input: string, imports = 'hashlib, json, sys'): string {
  const program = lines(`import ${imports}`, 'value = json.load(sys.stdin.buffer)', ...steps);
  return feed(`python3 -c '\n${program}\n'`, input);
}

const verdictDigest = (value: object) =>
  python(['del value["artifact_digest"]', CANONICAL, PRINT_DIGEST], stored(value));
const intentDigest = feed('sha256sum', project.intent);
const source = project.repairedFiles['src/slug.js'] ?? '';

const UNTIDY = String.raw`{ "b": ["caf\u00e9", "a\/b", "tab\u0009"],
  "\ud83d\ude00": null, "\uff21": true, "a": "<&>" }
`;
const tidied = canonicalJson(JSON.parse(UNTIDY));

const inScope = Object.entries(project.repairedFiles).filter(([path]) => path.includes('/'));
const withLog = `${JSON.stringify({ ...Object.fromEntries(inScope), 'test/out/run.log': 'ok\n' }, null, 1)}\n`;
const BUILD_MANIFEST = `entries = [
    {"path": path, "kind": "file", "executable": False,
     "digest": hashlib.sha256(content.encode()).hexdigest()}
    for path, content in sorted(value.items())
    if not fnmatch.fnmatchcase(path, "*.log")]
value = {"schema_version": "subject-manifest.v1", "entries": entries,
         "declared_roots": ["src", "test"], "exclusions": ["*.log"]}`;

export const WORKED = {
  verdict: { commands: verdictDigest(fullVerdict), output: fullVerdict.artifact_digest },
  file: sumOf(source),
  manifest: {
    commands: python(
      ['del value["canonical_manifest_digest"]', 'value.pop("git_metadata", None)', CANONICAL, PRINT_DIGEST],
      stored(manifestWithBase),
    ),
    output: manifestWithBase.canonical_manifest_digest,
  },
  report: {
    commands: lines(intentDigest, verdictDigest(verdict)),
    output: lines(summed(report.acceptance_digest ?? ''), report.verdict_digest ?? ''),
  },
  intent: { commands: intentDigest, output: summed(verdict.acceptance_digest) },
  crlf: {
    commands: feed(String.raw`awk '{ printf "%s\r\n", $0 }'`, project.intent, ' | sha256sum'),
    output: summed(sha256(crlf(project.intent))),
  },
  canonical: {
    commands: python([CANONICAL, 'print(text)', PRINT_DIGEST], UNTIDY),
    output: lines(tidied, sha256(tidied)),
  },
  scope: {
    commands: python([BUILD_MANIFEST, CANONICAL, PRINT_DIGEST], withLog, 'fnmatch, hashlib, json, sys'),
    output: manifest.canonical_manifest_digest,
  },
  address: {
    commands: feed(
      `sed 's/"artifact_digest":"[0-9a-f]*",//'`,
      stored(project.repairVerdict),
      String.raw` | tr -d '\n' | sha256sum`,
    ),
    output: summed(project.repairVerdict.artifact_digest),
  },
  receipt: sumOf(stored(project.receipt)),
  judgment: sumOf(stored(project.judgmentReceipt)),
};
