// `agentops-evidence/node`: what the engine needs to work on a disk.
export { nodeHasher } from './disk/hasher.ts';
export { diskInput } from './disk/input.ts';
export * from './exports-steps.ts';
export * from './exports-workflow.ts';
export * from './exports-runtime.ts';
export { gatePullRequest, type PullRequestOptions, type PullRequestResult } from './gate/pull-request.ts';
export { signBundle, type SignedBundle } from './signing/sign-bundle.ts';
