import type { FileInput, Input } from './sources/input.ts';

export interface VerifyRequest {
  /** Loose files, archives and folders, in any order. */
  inputs: readonly Input[];
  /** The folder or archive to compare with the manifest. It need not be among `inputs`. */
  subject?: Input;
  /** The only file to try as the intent. It need not be among `inputs`. */
  intent?: FileInput;
  /** The digest of the verdict that is meant. */
  expect?: string;
  /** Paths that must all be in the manifest's scope. */
  changed?: readonly string[];
}
