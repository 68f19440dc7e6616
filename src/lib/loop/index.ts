export { settingsSchema, type CheckSetting, type Settings } from '../contracts/settings-schema.ts';
export { readSettings, selectChecks } from '../contracts/settings.ts';
export type { Brief } from '../contracts/agent-protocol.ts';
export type { AgentResult } from './answer.ts';
export type {
  AgentLaunch,
  CheckRun,
  Judged,
  LoopEvent,
  RunCallbacks,
  Subject,
  ValidateCallbacks,
} from './callbacks.ts';
export type { LoopOutcome, StopReason } from './outcome.ts';
export { planTask, type PlanCallbacks } from './plan.ts';
export { runLoop, type RunLoopOptions } from './run.ts';
export { readTask, type Task } from './task.ts';
export { validateSubject, type ValidateOptions } from './validate.ts';
