import type { Role } from '../contracts/settings-schema.ts';
import helper from './instructions/helper.md?raw';
import implement from './instructions/implement.md?raw';
import plan from './instructions/plan.md?raw';
import validate from './instructions/validate.md?raw';

/** The command sends these, and the site publishes them. */
export const INSTRUCTIONS: Record<Role, string> = { plan, implement, validate, helper };

interface AgentFiles {
  intentPath: string;
  briefPath: string;
  resultPath: string;
}

/** What an agent gets on standard input. It names the files, since a read-only agent cannot look at its environment. */
export function instructionsFor(role: Role, { intentPath, briefPath, resultPath }: AgentFiles): string {
  return `${INSTRUCTIONS[role]}
Your files:

- The ${role === 'plan' ? 'request' : 'intent'}: ${JSON.stringify(intentPath)}
- The brief, as JSON: ${JSON.stringify(briefPath)}

Nobody can reply to you. End your last message with your answer, and put nothing after it. A program that prints no messages
may write the answer to ${JSON.stringify(resultPath)} instead.
`;
}
