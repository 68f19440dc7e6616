/** Stops the build. Each problem names its file and says what to write. */
export class RecordError extends Error {
  override name = 'RecordError';

  constructor(problems: string[]) {
    super(problems.join('\n'));
  }
}
