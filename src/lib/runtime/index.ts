export { originsOf, type OriginEdge, type OriginNode, type Origins } from '../ledger/origins.ts';
export type { Edge, LedgerRecord } from '../ledger/record.ts';
export { verifyLedger, type LedgerBreak, type LedgerVerification } from '../ledger/verify.ts';
export type { PageIssue } from './memory/front-matter.ts';
export { checkPage, type PageCheck, type TopicPage } from './memory/profile.ts';
export { invokeOnce, type GuardDecision, type PhaseValidation } from './adapter/invoke-once.ts';
export { runRepairPhase, type RepairPhase, type RepairStopReason, type ValidationLeg } from './adapter/repair-phase.ts';
export { dispatchOnce, type Dispatched, type Packet } from './dispatch.ts';
