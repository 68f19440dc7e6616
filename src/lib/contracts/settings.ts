// Reads `ao-evidence.json`, and answers what it says of a change.
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import * as z from 'zod';
import { canonicalJson } from '../encoding/canonical.ts';
import { decodeJsonText, utf16Problem } from '../encoding/json-text.ts';
import { EvidenceError, invalidSettings } from '../errors.ts';
import { foldersAbove } from '../paths.ts';
import { allOf, quote } from '../wording.ts';
import { pathsNamedBy } from './named-files.ts';
import { pathMatcher } from './pattern.ts';
import { KNOWN_KEYS, settingsSchema, type CheckSetting, type Settings } from './settings-schema.ts';
import { COMMAND_COPY_FILE, SETTINGS_FILE, WORKFLOW_FILE } from './store-layout.ts';

export type { AgentSetting, CheckSetting, Settings } from './settings-schema.ts';

export { SETTINGS_FILE };

interface Problem {
  offset: number;
  text: string;
}

function syntaxProblem({ error, offset }: ParseError): Problem {
  const words = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, ' $&');
  return { offset, text: `This is not JSON: ${words.toLowerCase()}.` };
}

const keysOf = (node?: Node) => (node?.type === 'object' ? node.children : [])?.flatMap((p) => p.children?.[0] ?? []);

function repeats(nodes: readonly Node[] = [], what: string): Problem[] {
  return nodes
    .filter((node, index) => nodes.findIndex(({ value }) => value === node.value) < index)
    .map(({ offset, value }) => ({ offset, text: `The ${what} ${quote(String(value))} is used twice.` }));
}

const repeatedKeys = (node: Node): Problem[] => [
  ...repeats(keysOf(node), 'key'),
  ...(node.children ?? []).flatMap(repeatedKeys),
];

function repeatedIds(root: Node): Problem[] {
  const checks = findNodeAtLocation(root, ['checks'])?.children ?? [];
  const ids = checks.flatMap((check) => findNodeAtLocation(check, ['id']) ?? []);
  return repeats(ids, 'check id');
}

function problemsOfIssue(root: Node, issue: z.core.$ZodIssue): Problem[] {
  const path = issue.path as (string | number)[];
  const node = findNodeAtLocation(root, [...path]);
  if (issue.code === 'invalid_union' && path[0] === 'setup') {
    // Where the value has the type of one of the forms, the fault inside it is the one to report.
    const inner = issue.errors.flat().filter((each) => each.path.length > 0 || each.code === 'unrecognized_keys');
    if (inner.length > 0)
      return inner.flatMap((each) => problemsOfIssue(root, { ...each, path: [...path, ...each.path] }));
  }
  if (issue.code === 'unrecognized_keys') {
    const known = allOf(KNOWN_KEYS[path.findLast((step) => typeof step === 'string') ?? ''] ?? []);
    return issue.keys.map((key) => ({
      offset: keysOf(node)?.find(({ value }) => value === key)?.offset ?? 0,
      text: `There is no setting ${quote(key)}. The keys here are ${known}.`,
    }));
  }
  const { offset } = node ?? findNodeAtLocation(root, path.slice(0, -1)) ?? root;
  return [
    {
      offset,
      text: `${z.core.toDotPath(path) || 'The file'} ${node ? 'must' : 'is missing. It must'} be ${issue.message}.`,
    },
  ];
}

function invalid(name: string, text: string, problems: Problem[]): EvidenceError {
  const lines = problems
    .sort((a, b) => a.offset - b.offset)
    .map((problem) => {
      const before = text.slice(0, problem.offset).split(/\r\n?|\n/);
      return `${name}, line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}: ${problem.text}`;
    });
  return invalidSettings(lines.join(' '), `Correct ${name}.`);
}

/**
 * Reads the settings: JSON with comments, in UTF-8. The error gives each fault's line and column, after `name`.
 *
 * @example
 * ```ts
 * import { readSettings } from 'agentops-evidence';
 *
 * const { checks } = readSettings(new TextEncoder().encode('{ "checks": [] } // none yet'));
 * ```
 */
export function readSettings(bytes: Uint8Array, name = SETTINGS_FILE): Settings {
  const text = utf16Problem(bytes) ?? decodeJsonText(bytes);
  if (typeof text !== 'string') {
    throw invalidSettings(`${name}, line ${text.line ?? 1}: ${text.message}`, 'Save it as UTF-8.');
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (!root || errors.length > 0) throw invalid(name, text, errors.slice(0, 1).map(syntaxProblem));
  const { data, error } = settingsSchema.safeParse(getNodeValue(root));
  const problems = [
    ...repeatedKeys(root),
    ...(error ? error.issues.flatMap((issue) => problemsOfIssue(root, issue)) : repeatedIds(root)),
  ];
  if (!data || problems.length > 0) throw invalid(name, text, problems);
  return data;
}

/**
 * The `setup` that an edit to the settings adds, if it does nothing else. Such an edit is no breach of a write scope,
 * since `validate` asks for it before it will judge anything.
 */
export function setupAddedBy(edited: Uint8Array, original: Uint8Array): Settings['setup'] {
  try {
    const [{ setup, ...rest }, before] = [readSettings(edited), readSettings(original)];
    return canonicalJson(rest) === canonicalJson(before) ? setup : undefined;
  } catch (error) {
    if (error instanceof EvidenceError) return undefined;
    throw error;
  }
}

/** The paths of the lists of keys that the settings name. */
export const keyListsOf = ({ signers, waivers }: Pick<Settings, 'signers' | 'waivers'>) =>
  [signers, waivers].filter((path) => typeof path === 'string');

/** What the settings say of which paths need a verdict. */
export type Exemptions = Pick<Settings, 'exempt' | 'signers' | 'waivers'> &
  Partial<Pick<Settings, 'agents'>> & {
    /** Where the links among the `judgeFilesOf` lead, which only the target's files can say. */
    linkedJudgeFiles?: readonly string[];
  };

/** The paths that a validator's command may name. */
export const judgeFilesOf = ({ agents }: Exemptions) =>
  [agents?.validate, agents?.second].filter((agent) => Array.isArray(agent)).flatMap(pathsNamedBy);

/** The files that decide how changes are judged, and the folders above them, in whose place a link could be put. */
export function neverExempt(settings: Exemptions): Set<string> {
  const files = [
    SETTINGS_FILE,
    WORKFLOW_FILE,
    COMMAND_COPY_FILE,
    ...keyListsOf(settings),
    ...judgeFilesOf(settings),
    ...(settings.linkedJudgeFiles ?? []),
  ];
  return new Set([...files, ...foldersAbove(files)]);
}

/** A test for whether a change to a path needs no verdict. */
export function exemptMatcher(settings: Exemptions): (path: string) => boolean {
  const [matches, guarded] = [pathMatcher(settings.exempt), neverExempt(settings)];
  return (path) => matches(path) && !guarded.has(path);
}

/** Each check, with whether these changed paths select it and why. */
export function planChecks(settings: Settings, changed: readonly string[]) {
  const isExempt = exemptMatcher(settings);
  const selecting = changed.filter((path) => !isExempt(path));
  return settings.checks.map((check) => {
    const { tier, paths = [] } = check;
    if (tier === 'full') return { check, isSelected: false, reason: 'it runs only under `gate check --full`' };
    if (paths.length === 0) return { check, isSelected: true, reason: 'it has no paths, so it always runs' };
    const match = selecting.find(pathMatcher(paths));
    return {
      check,
      isSelected: Boolean(match),
      reason: match ? `${match} changed` : 'no changed path matches its paths',
    };
  });
}

/**
 * The checks that `validate`, `run` and `gate pr` require for these changed paths. Exempt paths select none.
 *
 * @example
 * ```ts
 * import { selectChecks, settingsSchema } from 'agentops-evidence';
 *
 * const settings = settingsSchema.parse({ checks: [{ id: 'test', run: ['npm', 'test'], paths: ['src'] }] });
 * const checks = selectChecks(settings, ['src/greet.js']);
 * ```
 */
export function selectChecks(settings: Settings, changed: readonly string[]): CheckSetting[] {
  return planChecks(settings, changed).flatMap(({ check, isSelected }) => (isSelected ? check : []));
}
