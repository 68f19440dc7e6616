import { visibleLine } from '../../../lib/wording.ts';
import { retirePage } from '../../../node/memory/write.ts';
import type { RetireFlags } from '../../commands/memory.ts';
import { pathInSettings } from '../../nearby-settings.ts';
import { printJson, toStdout } from '../../terminal/streams.ts';

export async function run(name: string, { reason, memory, json }: RetireFlags) {
  const result = await retirePage(memory ?? (await pathInSettings('memory')), name, reason);
  if (json) printJson(result);
  else
    toStdout(
      `${visibleLine(result.page)} ${result.changed ? 'is retired' : 'was retired already, and is left as it is'}.\n`,
    );
}
