// Generated tests are repeatable. `SEED=7` draws other input, and `THOROUGH=20` draws twenty times as much.
export const SEED = Number(process.env.SEED || 20260909);
export const THOROUGH = Number(process.env.THOROUGH || 1);

/** Parameters for fast-check's `assert` and `sample`. */
export const runs = (quick: number) => ({ seed: SEED, numRuns: Math.ceil(quick * THOROUGH) });
