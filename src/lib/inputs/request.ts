import * as z from 'zod';
import { isObject } from '../encoding/json-object.ts';
import { invalidRequest } from '../errors.ts';
import type { FileInput, Input } from '../sources/input.ts';
import { allOf, quote } from '../wording.ts';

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
  /** The text of an OpenSSH allowed-signers file. With it, each verdict must be signed by a key that it lists. */
  signers?: string;
}

const inputOfType = (...types: unknown[]) =>
  z.custom((value) => isObject(value) && types.includes(value.type) && typeof value.name === 'string');

const FIELDS: Record<keyof VerifyRequest, [schema: z.ZodType, expected: string]> = {
  inputs: [z.array(inputOfType('file', 'folder')), 'an array of inputs, such as `diskInput` and `blobInput` make'],
  subject: [inputOfType('file', 'folder').optional(), 'an input'],
  intent: [inputOfType('file').optional(), 'a file input'],
  expect: [z.string().optional(), 'a digest, as a string'],
  changed: [z.array(z.string()).optional(), 'an array of paths'],
  signers: [z.string().optional(), 'the text of an allowed-signers file'],
};

/** A misspelt key would drop a requirement in silence, and so let through what it was meant to stop. */
export function refuseUnknownKeys(request: unknown, keys: readonly string[], options: object = {}) {
  const refuse = (message: string) => invalidRequest(message, `The request’s keys are ${allOf(keys)}.`);
  if (!isObject(request)) throw refuse('The request is not an object.');
  const unknown = Object.keys(request).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw refuse(`The request has the unknown key ${quote(unknown)}.`);
  const misplaced = keys.find((key) => key in options);
  if (misplaced) throw refuse(`${quote(misplaced)} belongs in the request, not in the options.`);
}

export function checkRequest(request: VerifyRequest, options?: object) {
  refuseUnknownKeys(request, Object.keys(FIELDS), options);
  for (const [key, [schema, expected]] of Object.entries(FIELDS)) {
    if (!schema.safeParse(request[key as keyof VerifyRequest]).success)
      throw invalidRequest(`The request’s ${quote(key)} must be ${expected}.`);
  }
}
