import { bad, decision, good, open, optional, outside, step, type Graph } from './graph.ts';

export const flow: Graph = {
  description:
    'The caller states an intent. Plan fills its gaps, if it has any. Implement makes the change and hands over a ' +
    'manifest and check receipts. Validate judges them in a fresh context. Findings go back to Implement for ' +
    'repair and a new judgment. The result is PASS, FAIL or NOT_PROVEN.',
  boxes: {
    intent: outside('Intent', 'what the caller\nasks for'),
    plan: optional('Plan', 'only if the intent\nhas gaps'),
    implement: step('Implement', 'change, manifest\nand receipts'),
    validate: step('Validate', 'a fresh context\njudges the change'),
    pass: good('PASS'),
    fail: bad('FAIL'),
    unproven: open('NOT_PROVEN'),
  },
  layout: `
    nodesep=0.15; ranksep=0.25
    intent, plan, implement, validate [width=2.1, group=main]
    pass, fail, unproven [width=1.4, height=0.4]; fail [group=main]
    intent -> plan -> implement -> validate -> { pass fail unproven }
    implement:e -> validate:e [dir=back, style=dashed, label=" repair"]`,
  wideLayout: `
    rankdir=LR; nodesep=0.12; ranksep=0.45
    intent, plan, implement, validate [width=1.7, height=1.05, group=main]
    pass, fail, unproven [width=1.8, height=0.4]; fail [group=main]
    intent -> plan -> implement -> validate -> { pass fail unproven }
    implement:s -> validate:s [dir=back, style=dashed, taillabel=repair, labeldistance=7.9, labelangle=67]`,
};

export const outcomes: Graph = {
  description:
    'Four steps, in order. If the subject, the intent or the identity of the judge is in doubt, the result is ' +
    'NOT_PROVEN. Otherwise, if a criterion fails, a change is out of scope or a check was weakened, it is FAIL. ' +
    'Otherwise, if a criterion lacks evidence or a required judge is missing, it is NOT_PROVEN. Otherwise it is PASS.',
  boxes: {
    footing: decision('Basis in doubt?', 'subject, intent, changed\npaths, identities, freshness'),
    failure: decision('Failure shown?', 'a criterion fails, scope is\nbroken, a check weakened'),
    gap: decision('Evidence lacking?', 'for a criterion, or from\na required judge'),
    unsound: open('NOT_PROVEN'),
    fail: bad('FAIL'),
    unproven: open('NOT_PROVEN'),
    pass: good('PASS'),
  },
  layout: `
    nodesep=0.2; ranksep=0.25
    footing, failure, gap, pass [width=2.55, group=main]
    unsound, fail, unproven [width=1.8]
    footing -> failure -> gap -> pass [label="  no"]
    edge [label=yes]
    { rank=same; footing -> unsound } { rank=same; failure -> fail } { rank=same; gap -> unproven }`,
};

export const repair: Graph = {
  description:
    'After a failed check or a finding, stop and report if the work is cancelled, refused or out of bounds. If ' +
    'the cause is understood, repair it directly. If not, this is a stall: ask one helper one question. A ' +
    'testable new approach leads to repair, and anything else ends the attempt. Repaired content is judged afresh.',
  boxes: {
    finding: outside('Failed check or finding'),
    bounds: decision('Free to go on?', 'within bounds, and not\ncancelled or refused'),
    cause: decision('Cause understood?'),
    helper: optional('One helper', 'gives a new\napproach?'),
    fix: step('Repair directly'),
    judge: step('Judge afresh', 'the changed content'),
    stop: open('Stop', 'report it as\nunfinished'),
  },
  layout: `
    nodesep=0.25; ranksep=0.25
    finding, bounds, cause, fix, judge [width=2.6, group=main]
    stop, helper [width=1.55, group=side]
    finding -> bounds
    bounds -> cause -> fix [label="  yes"]
    fix -> judge
    { rank=same; bounds -> stop [label=no] } { rank=same; cause -> helper [label=no] }
    stop -> helper [dir=back, label="  no"]
    helper:s -> fix:e [label="  yes"]`,
};

export const onePassAndPresent: Graph = {
  description:
    'In the one-pass workflow Plan, Implement and Validate each run once, a verdict is always stored, and the run ' +
    'stops whatever the result. In the present workflow Plan is optional, findings from Validate go back to ' +
    'Implement, and a verdict is stored only on request.',
  boxes: {
    planOnce: step('Plan', 'always'),
    implementOnce: step('Implement', 'once'),
    validateOnce: step('Validate', 'once'),
    storeOnce: step('Store verdict', 'always'),
    reportOnce: step('Report', 'on any result'),
    plan: optional('Plan', 'when needed'),
    implement: step('Implement', 'and repair'),
    validate: step('Validate', 'each revision'),
    store: optional('Store verdict', 'on request'),
    report: step('Report', 'done or stopped'),
  },
  layout: `
    ranksep=0.25; style=rounded
    planOnce, implementOnce, validateOnce, storeOnce, reportOnce [width=1.7, group=once]
    plan, implement, validate, store, report [width=1.7, group=present]
    subgraph cluster_once {
      label=<<b>One-pass</b>>
      planOnce -> implementOnce -> validateOnce -> storeOnce -> reportOnce
    }
    subgraph cluster_present {
      label=<<b>Present</b>>
      plan -> implement -> validate -> store -> report
      implement -> validate [dir=back, style=dashed]
    }`,
};
