import type { Readable } from 'node:stream';

export interface LaunchRequest {
  /** The first word as it was given, and the file that it names. */
  name: string;
  path: string;
  args: readonly string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: string | Uint8Array | undefined;
}

export interface ProgramExit {
  exit_code: number | null;
  signal: string | null;
}

/** A started program. Each kind of system has its own way to make one. */
export interface Launch {
  stdout: Readable;
  stderr: Readable;
  /** When the program itself has ended. It rejects if the program proves not to have started. */
  ended: Promise<ProgramExit>;
  /** Reaches whatever the program started, too. */
  signal(name: NodeJS.Signals): void;
  /** Ends what is left running. */
  close(): Promise<void>;
}
