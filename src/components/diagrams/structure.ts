import type { Graph } from './graph.ts';

export const components: Graph = {
  description:
    'Six kinds of system surround AgentOps. The caller gives an intent and gets the report. Context sources give ' +
    'cited evidence, and deterministic checks give receipts; neither gets anything back. A coding agent gives a ' +
    'candidate and gets it back judged. A factory gives run facts and may read verdicts. A fresh validator gives ' +
    'the result, which can be stored as a verdict.',
  boxes: {
    caller: { title: 'Caller', detail: 'intent', tone: 'outside' },
    sources: { title: 'Sources', detail: 'cited evidence', tone: 'outside' },
    agent: { title: 'Agent', detail: 'candidate', tone: 'outside' },
    core: {
      title: 'AgentOps',
      detail: 'skills and evidence formats that join the six,\nand hold the state of none',
    },
    factory: { title: 'Factory', detail: 'run facts', tone: 'outside' },
    checks: { title: 'Checks', detail: 'receipts', tone: 'outside' },
    validator: { title: 'Validator', detail: 'result', tone: 'outside' },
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
    plan: { title: 'Plan' },
    implement: { title: 'Implement' },
    validate: { title: 'Validate' },
    report: { title: 'Report' },
    tracker: { title: 'Tracker', detail: 'holds the intent', tone: 'optional' },
    runtime: { title: 'Runtime', detail: 'runs the agent', tone: 'optional' },
    council: { title: 'Council', detail: 'advises the judge', tone: 'optional' },
    ledger: { title: 'Provenance', detail: 'records a verdict', tone: 'optional' },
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
    gate: { title: 'ao gate check', detail: 'Did the checks\npass?' },
    validate: { title: 'Validate', detail: 'Does the change\nmeet its intent?' },
    evidence: { title: 'Evidence', detail: 'receipts, result, optional verdict' },
    policy: {
      title: 'Repository policy',
      detail: 'commit, push, pull request, CI,\nrelease, rollback, deployment',
      tone: 'outside',
    },
  },
  layout: `
    ranksep=0.25; style=rounded
    gate, validate [width=1.9]; evidence, policy [width=3.2]
    subgraph cluster_agentops { label=<<b>AgentOps</b>>; { gate validate } -> evidence }
    evidence -> policy [style=dashed, label="  may be read by", minlen=2]`,
};
