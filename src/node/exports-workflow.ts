export { runProject, validateProject, type RunRequest, type ValidateRequest } from './workflow/commands.ts';
export { runGateChecks, type GateCheckRequest, type GateResult } from './workflow/gate-check.ts';
export type { Observer, WorkflowRequest, WorkflowResult } from './workflow/request.ts';
export { projectStatus, type IntentStatus, type ProjectStatus } from './workflow/status.ts';
