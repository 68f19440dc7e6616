import { exitCodeOf } from '../../lib/report/exit-code.ts';
import { toMarkdown } from '../../lib/report/markdown.ts';
import { toReport } from '../../lib/report/report.ts';
import type { Verification } from '../../lib/report/verification.ts';
import type { ResultFlags } from '../commands/result-options.ts';
import { printJson, styleOf, toStdout } from './streams.ts';
import { describeVerification } from './verification.ts';

/** Prints in the form that the flags ask for, and sets the exit code. */
export function printVerification(verification: Verification, { json, markdown, site }: ResultFlags, link?: string) {
  process.exitCode = exitCodeOf(verification);
  if (json) printJson(toReport(verification));
  else if (markdown) toStdout(toMarkdown(verification, site, link));
  else
    toStdout(describeVerification(verification, styleOf(process.stdout)) + (link ? `\nReview link:\n${link}\n` : ''));
}
