export { findProgram, type ProgramSearch } from './process/find-program.ts';
export { runProgram, type ProgramRequest, type ProgramRun } from './process/run-program.ts';
