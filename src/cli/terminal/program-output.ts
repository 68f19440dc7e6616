import { stripVTControlCharacters } from 'node:util';
import { visibleText } from '../../lib/wording.ts';
import type { ProgramRequest } from '../../node/process/run-program.ts';
import { toStderr } from './streams.ts';

/** Shows one program's output on standard error as plain text, and holds the program back while our reader is slow. */
export function programEcho(): NonNullable<ProgramRequest['onOutput']> {
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let drained: Promise<unknown> | undefined;
  return (chunk, stream) => {
    const text = stripVTControlCharacters(decoders[stream].decode(chunk, { stream: true }));
    toStderr(visibleText(text.replace(/\r\n?/g, '\n')));
    if (!process.stderr.writableNeedDrain) return undefined;
    return (drained ??= new Promise((resume) => process.stderr.once('drain', resume)).then(
      () => (drained = undefined),
    ));
  };
}
