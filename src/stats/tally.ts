/** What some replicates of one instance came to. Losses are in units of their range, so each lies in [0, 1]. */
export interface Tally {
  count: number;
  /** The replicates that had a loss. */
  errors: number;
  sum: number;
  squares: number;
  /** The sum that a loss of 1 for every error would give. */
  errorSum: number;
  /** The replicates that were cut off, whose loss is unknown. */
  capped: number;
  meanPulls: number;
  /** The sum of squared deviations from `meanPulls`. */
  pullScatter: number;
  /** The sum over replicates of the gaps of all arms pulled. */
  pulledGaps: number;
  /** Roughly the nanoseconds spent, by count and never by the clock. */
  work: number;
}

export const emptyTally = (count: number): Tally => ({
  count,
  errors: 0,
  sum: 0,
  squares: 0,
  errorSum: 0,
  capped: 0,
  meanPulls: 0,
  pullScatter: 0,
  pulledGaps: 0,
  work: 0,
});

export function countLoss(tally: Tally, loss: number, error: number): void {
  tally.errors++;
  tally.sum += loss;
  tally.squares += loss * loss;
  tally.errorSum += error;
}

/** Pulls combine as in Chan, Golub and LeVeque (1979), so that a constant has a scatter of exactly 0. */
export function addTallies(a: Tally, b: Tally): Tally {
  const count = a.count + b.count;
  const shift = b.meanPulls - a.meanPulls;
  return {
    count,
    errors: a.errors + b.errors,
    sum: a.sum + b.sum,
    squares: a.squares + b.squares,
    errorSum: a.errorSum + b.errorSum,
    capped: a.capped + b.capped,
    meanPulls: a.meanPulls + (shift * b.count) / count,
    pullScatter: a.pullScatter + b.pullScatter + (shift * shift * a.count * b.count) / count,
    pulledGaps: a.pulledGaps + b.pulledGaps,
    work: a.work + b.work,
  };
}

/** The variance of `meanPulls`. */
export const pullsVariance = ({ count, pullScatter }: Tally): number =>
  count > 1 ? pullScatter / (count * (count - 1)) : 0;
