// What each input was taken for and, where the result does not rest on it, why not.
import { isLive } from '../contracts/manifest-schema.ts';
import { describeEnding } from '../contracts/receipt-ending.ts';
import { candidatesOf, sealedVerdict, type Evidence } from '../discover/evidence.ts';
import type { LooseRole } from '../discover/loose-roles.ts';
import type { Discovery } from '../discover/resolve.ts';
import { isOfKind, type LooseFile, type SuppliedFile } from '../inputs/load-files.ts';
import { originalName } from '../inputs/names.ts';
import { storesIn, type OpenedTree } from '../inputs/read-inputs.ts';
import { isStore } from '../inputs/stores.ts';
import { fileName } from '../paths.ts';
import type { Input } from '../sources/input.ts';
import type { Tree } from '../sources/tree.ts';
import { commandLine, quote } from '../wording.ts';
import type { InputRecord } from './verification.ts';

type Description = Pick<InputRecord, 'role' | 'unused' | 'isJudgedFile'>;

/** A verdict or manifest is the same one however it is spelled. */
const identityOf = (file: SuppliedFile | LooseFile) =>
  ('reading' in file && 'digest' in file.reading && file.reading.digest) || file.digest;

/** The files that the selected verdicts and manifests were checked against, the wrong ones included. */
function usedFiles({ verdicts, manifests }: Evidence): SuppliedFile[] {
  const ofVerdicts = verdicts
    .filter((each) => each.selected)
    .flatMap(({ files, intent, manifest, cited, signatures }) => [
      ...files,
      ...signatures,
      ...manifest.offered,
      ...[intent, ...cited].flatMap(({ found, offered }) => found ?? offered),
    ]);
  return [
    ...ofVerdicts,
    ...manifests.flatMap(({ file, base }) => [file, ...(base.found ? [base.found] : base.offered)]),
  ];
}

/** Says whether these exact bytes were judged, which is what someone who drops one file of a project wants to know. */
function asListedFile({ name, digest }: LooseFile, { manifests }: Evidence): Omit<Description, 'role'> | undefined {
  const entries = manifests.flatMap(({ file }) => file.reading.manifest?.entries.filter(isLive) ?? []);
  const names = [name, originalName(name)];
  const sameName = entries.filter(({ path }) => names.includes(fileName(path)));
  const same = [...sameName, ...entries].find((entry) => entry.digest === digest);
  if (same)
    return { isJudgedFile: true, unused: `is, byte for byte, the file that the manifest lists as ${quote(same.path)}` };
  if (!sameName[0]) return undefined;
  return {
    isJudgedFile: false,
    unused: `is not the file that was judged: its bytes differ from those of ${quote(sameName[0].path)}`,
  };
}

function ignoredNote({ looksLike }: LooseFile, { verdicts }: Evidence): string {
  if (looksLike === 'link') return 'holds a review link, which was not opened. To open it, give the link itself';
  const lacksIntent = verdicts.some((each) => each.selected && sealedVerdict(each) && !each.intent.found);
  const guess = lacksIntent && looksLike === 'text' ? '. If it is meant to be the intent, it has changed' : '';
  return `matches nothing in the evidence${guess}`;
}

function uncitedReceipt(file: LooseFile): string {
  const receipt = isOfKind('receipt')(file) ? file.reading.receipt : undefined;
  const facts = receipt ? ` (${quote(commandLine(receipt.command))}: ${describeEnding(receipt)})` : '';
  return `is a check receipt that the verdict does not cite${facts}`;
}

const NOT_USED: Partial<Record<LooseRole, string>> = {
  verdict: 'is not the expected verdict, and is shown only as history',
  intent: 'is not the intent of the verdict that was checked',
  manifest: 'is a manifest that the verdict does not name',
  facts: 'is a record of facts that the verdict does not cite',
  signature: 'is a signature for no verdict that was checked',
  cited: 'only has the name of a cited file',
  entry: 'is listed in a manifest that was not checked',
  unsupported: 'is in a format that this verifier does not read',
  broken: 'could not be read as JSON',
  'would-be-verdict': 'is named like a verdict, but is not one',
  signers:
    'is a list of allowed signers, and one that comes with the evidence is never used. If it is your own, give it to “Allowed signers” on the page, or to --signers',
};

export function describeInputs(
  { inputs, evidence, roles, strayIntents }: Discovery,
  /** Memory folders, and trees whose files were all read as loose ones. */
  usedWhole: ReadonlySet<Tree>,
): InputRecord[] {
  const used = usedFiles(evidence);
  const hasVerdict = evidence.verdicts.some((each) => each.selected && each.reading.digest);
  const usedIdentities = new Set([...used, ...strayIntents].map(identityOf));
  const bases = new Set(evidence.manifests.map(({ base }) => base.found?.reading.digest));

  function describeLoose(file: LooseFile, role: LooseRole): Description {
    if (role === 'manifest' && bases.has(identityOf(file))) return { role: 'base' };
    if (usedIdentities.has(identityOf(file)) || usedIdentities.has(file.digest)) return { role };
    // Without a verdict to go by, these are waiting for one.
    if (!hasVerdict && ['intent', 'manifest', 'receipt', 'facts', 'signature'].includes(role)) return { role };
    if (role === 'results') return { role };
    if (role === 'receipt') return { role, unused: uncitedReceipt(file) };
    const listed = role === 'entry' || role === 'ignored' ? asListedFile(file, evidence) : undefined;
    return { role, unused: role === 'ignored' ? ignoredNote(file, evidence) : NOT_USED[role], ...listed };
  }

  const usedTrees = new Set(used.flatMap(({ source }) => ('tree' in source ? [source.tree] : [])));
  function describeTree({ tree, isCopy }: OpenedTree): Description {
    if (isCopy) return { role: 'copy' };
    if (!tree) return { role: 'unusable', unused: 'could not be used' };
    if (usedWhole.has(tree)) return { role: 'store' };
    const stores = storesIn(inputs, tree);
    const holdsVerdicts = stores.some(isStore);
    const { place } = evidence.subject;
    if (place?.tree === tree) return { role: holdsVerdicts ? 'workspace' : 'subject' };
    const role = holdsVerdicts ? 'store' : 'tree';
    if (stores.some((store) => usedTrees.has(store.tree)) || candidatesOf(evidence.subject).includes(tree))
      return { role };
    if (holdsVerdicts) return { role, unused: 'holds only other verdicts, which are shown as history' };
    if (evidence.manifests.length === 0) return { role, unused: 'was not compared, as there is no manifest' };
    return {
      role,
      unused: place ? 'was not compared, as it is not the subject' : 'has none of the paths that the manifest lists',
    };
  }

  const loose = new Map<Input, [LooseFile, LooseRole]>(Array.from(roles, (pair) => [pair[0].source, pair]));
  const trees = new Map(inputs.trees.map((opened) => [opened.input, opened]));
  return inputs.all.map((input): InputRecord => {
    const [file, role] = loose.get(input) ?? [];
    const opened = trees.get(input);
    const isFile =
      file && role && (!opened || role === 'intent' || (opened.tree && opened.tree !== evidence.subject.place?.tree));
    if (isFile) return { input, isTree: false, sha256: file.digest, ...describeLoose(file, role) };
    if (opened) return { input, isTree: true, sha256: file?.digest, ...describeTree(opened) };
    return { input, isTree: false, role: 'unusable', unused: 'could not be read' };
  });
}
