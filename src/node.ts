// `agentops-evidence/node`: what the engine needs to work on a disk.
export { nodeHasher } from './cli/disk/hasher.ts';
export { diskInput } from './cli/disk/input.ts';
