// A waiver lets one change through with no PASS. An agent may read any hint here, so none tells anyone to make one.
import type { Manifest } from '../contracts/manifest-schema.ts';
import { citedBases, citedSubmodules } from '../contracts/references.ts';
import { scopeOf } from '../contracts/scope.ts';
import type { Verdict } from '../contracts/verdict-schema.ts';
import { failed, isOk, type Check } from '../rules/check.ts';
import type { AllowedSigner } from '../signatures/allowed-signers.ts';
import { quote } from '../wording.ts';
import { isSameEntry } from './change.ts';
import { targetsKeyList } from './gate-settings.ts';
import type { PullRequest } from './pull-request.ts';

/** Who may waive, by the target's settings, or the check that says why nobody may. */
export async function targetsWaivers(request: PullRequest): Promise<{ keys?: AllowedSigner[]; refusal?: Check }> {
  const [path, target] = [request.settings.waivers, quote(request.target)];
  if (path === undefined) return { refusal: failed('gate.waiver', `The settings on ${target} accept no waiver.`) };
  const list = await targetsKeyList(path, request);
  if (Array.isArray(list)) return { keys: list };
  const why = list?.message ?? `${target} lacks it.`;
  return { refusal: failed('gate.waiver', `The list ${quote(path)} cannot be used. ${why}`) };
}

/** The check of a waiver's signer belongs to `gate.waiver`, since it was made with that list. */
export function asWaiverCheck(check: Check): Check {
  if (check.rule !== 'signature.signer') return check;
  const message = isOk(check) ? check.message : `Nobody who may waive has signed this waiver. ${check.message}`;
  return { ...check, rule: 'gate.waiver', message, hint: undefined };
}

/** A waiver serves once: after its own merge, and even after a revert of that, the target has touched its paths. */
export async function checkWaiverLapse(verdict: Verdict, manifest: Manifest, request: PullRequest): Promise<Check[]> {
  const [scope, submodules] = [scopeOf(manifest), citedSubmodules(verdict).map(({ path }) => path)];
  const { target } = request.commits;
  const touched = new Set<string>();
  for (const base of citedBases(verdict)) {
    if (!(await request.isInHistory(base, target))) continue;
    for (const path of await request.touchedSince(base))
      if (scope.covers(path) || submodules.includes(path)) touched.add(path);
    // A merge that takes a file from an older parent is in no list of touched paths.
    for (const { path } of manifest.entries)
      if (!isSameEntry(await request.entryAt(base, path), await request.entryAt(target, path))) touched.add(path);
  }
  const message = `The waiver has lapsed, since ${quote(request.target)} has touched this path after its base.`;
  return Array.from(touched, (path) => failed('gate.waiver', message, { path }));
}
