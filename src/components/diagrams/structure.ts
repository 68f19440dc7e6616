import { optional, outside, step, type Graph } from './graph.ts';

export const components: Graph = {
  description:
    'Six kinds of system surround AgentOps. The caller gives an intent and gets the report. Context sources give ' +
    'cited evidence, and deterministic checks give receipts; neither gets anything back. A coding agent gives a ' +
    'candidate and gets it back judged. A factory gives run facts and may read verdicts. A fresh validator gives ' +
    'the result, which can be stored as a verdict.',
  boxes: {
    caller: outside('Caller', 'intent'),
    sources: outside('Sources', 'cited evidence'),
    agent: outside('Agent', 'candidate'),
    core: step('AgentOps', 'skills and evidence formats that join the six,\nand hold the state of none'),
    factory: outside('Factory', 'run facts'),
    checks: outside('Checks', 'receipts'),
    validator: outside('Validator', 'result'),
  },
  layout: `
    splines=ortho; nodesep=0.12; ranksep=0.5
    caller, sources, agent, factory, checks, validator [width=1.5]
    core [width=4.75]
    caller -> core [dir=both]; sources -> core; agent -> core [dir=both]
    core -> factory [dir=both]; core -> checks [dir=back]; core -> validator [dir=both]`,
};

export const ports: Graph = {
  description:
    'The core has four ports in sequence: Plan, Implement, Validate and Report. Optional adapters stand outside ' +
    'it. A tracker can hold the intent for Plan, a runtime can run Implement, a council can advise Validate, and ' +
    'a provenance ledger can record a stored verdict.',
  boxes: {
    plan: step('Plan'),
    implement: step('Implement'),
    validate: step('Validate'),
    report: step('Report'),
    tracker: optional('Tracker', 'holds the intent'),
    runtime: optional('Runtime', 'runs the agent'),
    council: optional('Council', 'advises the judge'),
    ledger: optional('Provenance', 'records a verdict'),
  },
  layout: `
    newrank=true; nodesep=0.6; ranksep=0.25; style=rounded
    plan, implement, validate, report [width=1.6, height=0.7, group=core]
    tracker, runtime, council, ledger [width=1.9, group=adapters]
    subgraph cluster_core { label=<<b>Core ports</b>>; plan -> implement -> validate -> report }
    subgraph cluster_adapters { label=<<b>Adapters</b>>; tracker -> runtime -> council -> ledger [style=invis] }
    edge [style=dashed, dir=back, constraint=false]
    plan -> tracker; implement -> runtime; validate -> council
    validate -> ledger [dir=forward]`,
};

export const boundary: Graph = {
  description:
    'AgentOps provides ao gate check, which says whether checks passed, and Validate, which says whether the ' +
    'change meets its intent. Both end in evidence. Beyond the boundary the repository may read that evidence, ' +
    'and its own policy decides on commit, push, pull request, CI, release, rollback and deployment.',
  boxes: {
    gate: step('ao gate check', 'Did the checks\npass?'),
    validate: step('Validate', 'Does the change\nmeet its intent?'),
    evidence: step('Evidence', 'receipts, result, optional verdict'),
    policy: outside('Repository policy', 'commit, push, pull request, CI,\nrelease, rollback, deployment'),
  },
  layout: `
    ranksep=0.25; style=rounded
    gate, validate [width=1.9]; evidence, policy [width=3.2]
    subgraph cluster_agentops { label=<<b>AgentOps</b>>; { gate validate } -> evidence }
    evidence -> policy [style=dashed, label="  may be read by", minlen=2]`,
};
