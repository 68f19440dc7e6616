import { bytesOf, type ScenarioFile } from '../../lib/inputs/scenario.ts';
import { EXAMPLES, type ExampleId } from '../examples/scenarios.ts';

const sameBytes = (a: ScenarioFile, b: ScenarioFile) => Buffer.from(bytesOf(a)).equals(bytesOf(b));

/** The complete chain comes first, so its files keep their names. */
const EVERY_FILE = [EXAMPLES.chain, ...Object.values(EXAMPLES)].flatMap(({ inputs }) => inputs);

/** An example's files. Downloads share one folder, so a file is saved under a name that no other content has. */
export function downloadsOf(example: ExampleId): { address: string; savedAs: string }[] {
  return EXAMPLES[example].inputs.map((file) => {
    const first = EVERY_FILE.find(({ name }) => name === file.name) ?? file;
    return {
      address: `/examples/${example}/${file.name}`,
      savedAs: sameBytes(first, file) ? file.name : `${example}-${file.name}`,
    };
  });
}
