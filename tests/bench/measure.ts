// What the suites share. A suite lists its works and hands them to `measure`.

/** One row of a table. */
export interface Figure {
  work: string;
  ours: number;
  baseline?: number;
  unit: 's' | 'ms' | 'MB';
  target: string;
  ratio?: number;
  met: boolean;
  /** How many runs the medians are of. */
  runs?: number;
}

type Run = () => number | Promise<number>;

export interface Work {
  name: string;
  /** The highest ratio to the baseline that meets the target or, with no baseline, the highest figure. */
  atMost?: number;
  /** Seconds unless given. */
  unit?: Figure['unit'];
  /** Makes the data, and is called only if the work is chosen. */
  prepare: () => { ours: Run; baseline?: Run } | Promise<{ ours: Run; baseline?: Run }>;
}

/** A work starts no further round after this long. */
export const limits = { secondsPerWork: 12 };

export const isChosen = (name: string, only = '') => name.toLowerCase().includes(only.toLowerCase());

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The two sides take turns, so that a slow moment of the machine falls on both. */
export async function measure(works: Work[], runs: number, only?: string): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { name, atMost, unit = 's', prepare } of works.filter(({ name }) => isChosen(name, only))) {
    console.error(name);
    const sides = await prepare();
    const [first, second]: number[][] = [[], []];
    const end = performance.now() + 1000 * limits.secondsPerWork;
    do {
      first.push(await sides.ours());
      if (sides.baseline) second.push(await sides.baseline());
    } while (unit !== 'MB' && first.length < runs && performance.now() < end);
    const [ours, baseline] = [median(first), sides.baseline && median(second)];
    const ratio = baseline && ours / baseline;
    const target = atMost ? `at most ${atMost} ${baseline ? 'times' : unit}` : 'none';
    const met = !atMost || (ratio ?? ours) <= atMost;
    figures.push({ work: name, ours, baseline, unit, ratio, target, met, runs: first.length });
  }
  return figures;
}
