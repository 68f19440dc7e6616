// Decides what a launch has given: an answer, or the words for why there is none.
import { readFileSync, statSync } from 'node:fs';
import { describeEnding, hasPassed } from '../../lib/contracts/receipt-ending.ts';
import type { Role } from '../../lib/contracts/settings-schema.ts';
import { worstClaimed } from '../../lib/create/result.ts';
import { answerEnding, parseAnswer } from '../../lib/loop/answer.ts';
import type { AgentResult } from '../../lib/loop/callbacks.ts';
import { readClaim } from '../../lib/loop/claim.ts';
import { findVerdict } from '../../lib/loop/find-verdict.ts';
import { shorten } from '../../lib/wording.ts';
import type { ProgramRun } from '../process/run-program.ts';
import type { Reply } from './preset.ts';

export const MOST_ANSWER_BYTES = 2 ** 24;

/** A path of two names or more, which `/login` is not, and nor is the end of a URL. */
const ABSOLUTE_PATH = /(?<![\w:/.~-])(?:file:\/\/|[A-Za-z]:)?[/\\]+[^\s"'/\\]+[/\\][^\s"']*/g;

/** What was written to `AO_RESULT` is the answer. Otherwise that is in what the program printed. */
function readAnswer(role: Role, resultPath: string, printed: string): AgentResult {
  const stats = statSync(resultPath, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MOST_ANSWER_BYTES)) {
    return { failure: 'left no file of a usable size at AO_RESULT.' };
  }
  const written = stats ? new TextDecoder().decode(readFileSync(resultPath)).trim() : '';
  const found = (role === 'validate' ? findVerdict : answerEnding)(written || printed);
  // Where a file has no answer at all, reading it whole says best what is wrong with it.
  return written && 'answer' in found && found.answer === undefined ? parseAnswer(written) : found;
}

function isDoubtful(result: AgentResult): boolean {
  const claim = readClaim(result);
  return 'answer' in claim && worstClaimed(claim.answer) !== 'PASS';
}

/** The program's reason may reach a verdict, and may name any file of this machine. */
function failureOf(run: ProgramRun, error = ''): AgentResult {
  const ending = hasPassed(run) ? 'reported an error' : describeEnding(run);
  const reason = run.timed_out || run.cancelled ? '' : error.replace(ABSOLUTE_PATH, '…').replace(/\s+/g, ' ').trim();
  const failure = reason ? `${ending}: ${shorten(reason, 400).replace(/(?<![.!?…])$/, '.')}` : `${ending}.`;
  return { failure, timedOut: run.timed_out };
}

export function agentResultOf(role: Role, run: ProgramRun, reply: Reply, resultPath: string): AgentResult {
  const { text, drafts = [], error } = reply;
  // A validator's doubt counts, whatever followed it and however the program ended.
  const doubts = role === 'validate' ? drafts.filter((draft) => isDoubtful(findVerdict(draft))) : [];
  if (doubts.length > 0) return findVerdict([...doubts, text].join('\n'));
  const result = readAnswer(role, resultPath, text);
  if (role === 'validate' && isDoubtful(result)) return result;
  if (!hasPassed(run) || error !== undefined) return failureOf(run, error);
  // An implementer need give no answer, so what it wrote that is none is no failure.
  return role === 'implement' && 'failure' in result ? { answer: undefined } : result;
}
