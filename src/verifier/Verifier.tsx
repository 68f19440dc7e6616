import { useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } from 'preact/hooks';
import type { DecisionIndex } from '../lib/report/decisions.ts';
import { visibleText } from '../lib/wording.ts';
import { Findings } from '../views/Findings.tsx';
import { Result } from '../views/Result.tsx';
import { SurfaceContext } from '../views/surface.ts';
import { siteAddress, sitePath } from './address.ts';
import { engine } from './engine.ts';
import { forgetFragment, useFragment } from './intake/fragment.ts';
import { renewed } from './intake/items.ts';
import { usePageIntake } from './intake/listeners.ts';
import type { SignersFile } from './protocol.ts';
import { useResultInSight, useKeptFocus } from './state/focus.ts';
import { currentInputs, initialState, isFromAddress, reduce } from './state/inputs.ts';
import { useLostFilesNotice } from './state/lost-files.ts';
import { useReview } from './state/review.ts';
import { useRun } from './state/run.ts';
import { useSigners } from './state/signers.ts';
import { ChangedPaths } from './views/ChangedPaths.tsx';
import { Documents, VerdictChoice } from './views/Evidence.tsx';
import { Files, NextSteps } from './views/Files.tsx';
import { Intake, type ExampleCard } from './views/Intake.tsx';
import { Ledger } from './views/Ledger.tsx';
import { Notices } from './views/Notices.tsx';
import { Paged } from './views/Paged.tsx';
import { Share } from './views/Share.tsx';
import { RefusedSigners, Signers, SignersPicker } from './views/Signers.tsx';
import { announcement, Status } from './views/Status.tsx';
import { Digest } from './views/copy.tsx';
import type { Detail } from './worker/detail.ts';
import type { Overview } from './worker/overview.ts';

/** The verdict being read. It is the summary's own until the visitor chooses another. */
function useDetail(overview?: Overview) {
  const [chosen, setChosen] = useState<{ overview?: Overview; detail?: Detail }>();
  const select = async (verdictId: string) =>
    setChosen({ overview, detail: await (await engine().session).detail(verdictId) });
  return {
    detail: (chosen?.overview === overview ? chosen : overview)?.detail,
    select: (id: string) => void select(id),
  };
}

/** Holds an area's height while its content is being replaced, so that the controls below it stay where they are. */
function useSteadyHeight(isWaiting: boolean) {
  const area = useRef<HTMLDivElement>(null);
  const height = useRef(0);
  useLayoutEffect(() => {
    if (!area.current) return undefined;
    area.current.style.minHeight = isWaiting ? `${height.current}px` : '';
    const observer = new ResizeObserver(([entry]) => (height.current = entry?.contentRect.height ?? 0));
    observer.observe(area.current);
    return () => observer.disconnect();
  }, [isWaiting]);
  return area;
}

interface VerifierProps {
  examples: ExampleCard[];
  signers?: SignersFile;
  decisions: DecisionIndex;
}

export function Verifier({ examples, signers: siteSigners, decisions }: VerifierProps) {
  const surface = useMemo(() => ({ site: sitePath('/'), decisions, isLive: true, Digest, Paged }), [decisions]);
  const [state, dispatch] = useReducer(reduce, initialState(siteSigners));
  const [canHash, setCanHash] = useState<boolean>();
  const signers = useSigners();
  const { list, refused } = signers.choice ?? {};
  const current = currentInputs(state);
  const inputs = useMemo(() => (list ? { ...current, signers: list } : current), [current, list]);
  const { run, cancel } = useRun(inputs, canHash === true && signers.choice !== undefined && !refused);
  const overview = run.status === 'done' ? run.overview : undefined;
  const { detail, select } = useDetail(overview);
  const { review, error: reviewError } = useReview(overview);
  const example = state.shown?.example;
  const sample = example && siteAddress(`/verify/#${example.kind}=${example.id}`);
  const isDragging = usePageIntake(dispatch);
  const headline = useSteadyHeight(run.status === 'running');
  const findings = useSteadyHeight(run.status === 'running');
  const documents = useSteadyHeight(run.status === 'running');
  useFragment(dispatch);
  useLostFilesNotice(state.own.items.filter((item) => !isFromAddress(item)).length, dispatch);
  const readAgain = () => dispatch({ type: 'renew', items: renewed(inputs.items) });

  useEffect(() => setCanHash((crypto as Partial<Crypto>).subtle !== undefined), []);
  // This also starts the worker, ahead of the first drop.
  useEffect(() => engine().keepOnly([...state.own.items, ...inputs.items]), [state.own.items, inputs.items]);
  const hasExample = state.shown !== undefined;
  useEffect(() => (hasExample ? () => forgetFragment(/^#(example|vector)=/) : undefined), [hasExample]);
  const root = useRef<HTMLDivElement>(null);
  useKeptFocus(root);
  const newestId = useRef(0);
  newestId.current = Math.max(newestId.current, inputs.items.at(-1)?.id ?? 0);
  const resultKey = overview && [newestId.current, overview.status, overview.title].join();
  useResultInSight(headline, refused ? JSON.stringify(refused) : resultKey);

  return (
    <SurfaceContext.Provider value={surface}>
      <div
        ref={root}
        class="verifier not-content"
        data-tone={overview?.tone}
        data-has-input={inputs.items.length > 0 ? '' : undefined}
        data-ready={canHash === undefined ? undefined : ''}
      >
        {canHash === false && (
          <p class="notice bad" role="alert">
            <strong>This page cannot verify anything at this address.</strong> Browsers offer WebCrypto only over HTTPS
            or on localhost, and this copy is served over plain HTTP. Open it by an https:// address, or use the command
            line.
          </p>
        )}
        <Notices state={state} dispatch={dispatch} />
        <p class="sr-only" role="status">
          {visibleText(announcement(run))}
        </p>
        <div ref={headline} class="flow">
          <RefusedSigners control={signers} />
          <Status run={run} onCancel={cancel} onRestart={readAgain} />
          {overview && (
            <Result
              summary={overview}
              review={review}
              look={overview.look}
              steps={<NextSteps inputs={inputs} overview={overview} dispatch={dispatch} />}
            >
              {overview.hasUnknownKey && (
                <div class="controls">
                  <SignersPicker label="Check the key against your allowed signers" control={signers} />
                </div>
              )}
            </Result>
          )}
          {reviewError && <p class="notice open">The changed files could not be read. {visibleText(reviewError)}</p>}
          {overview && <Share overview={overview} review={review} sample={sample} />}
        </div>
        <Intake state={state} examples={examples} dispatch={dispatch} />
        <div ref={findings} class="flow">
          {overview && (
            <Findings {...overview} intent={detail?.intent} review={review}>
              <VerdictChoice
                overview={overview}
                detail={detail}
                onSelect={select}
                onPin={(expect) => dispatch({ type: 'pin', expect })}
              />
              {overview.ledgers.map((ledger) => (
                <Ledger key={ledger.tip + ledger.name} {...ledger} />
              ))}
            </Findings>
          )}
        </div>
        {inputs.items.length > 0 && (
          <Files inputs={inputs} overview={overview} dispatch={dispatch} onReadAgain={readAgain} />
        )}
        {inputs.items.length > 0 && <ChangedPaths text={inputs.changedText} overview={overview} dispatch={dispatch} />}
        <Signers signers={inputs.signers} control={signers} dispatch={dispatch} />
        <div ref={documents} class="flow">
          {overview && <Documents overview={overview} detail={detail} />}
        </div>
        {isDragging && <div class="drop-overlay">Drop to verify</div>}
      </div>
    </SurfaceContext.Provider>
  );
}
