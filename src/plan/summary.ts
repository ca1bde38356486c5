import type { Method } from '../experiment/experiment.js';
import { logAdd, square } from '../math/logs.js';
import type { Facts } from '../simulate/simulator.js';
import { lowerLimit, type Sample } from '../stats/interval.js';
import { pullsVariance } from '../stats/tally.js';
import { isLossless, type Outcome } from './outcome.js';

export const METHODS: Method[] = ['sums', 'pulls', 'importance', 'conditional'];

/** Finished instances, added up, so that memory does not grow with their number. Fields are sums unless they say. */
export const emptySummary = () => ({
  instances: 0,
  /** A bit for each of METHODS. */
  methods: 0,
  fewestArms: Infinity,
  mostArms: 0,
  minGap: Infinity,
  badArms: 0,
  replicates: 0,
  errors: 0,
  capped: 0,
  work: 0,

  /** The widest range of any instance's loss. It is the unit of the fields down to `largest`. */
  logRange: -Infinity,
  range: 0,
  value: 0,
  valueSquares: 0,
  errorRate: 0,
  /** The variance of `value`, and how much higher it would be if every capped replicate had the whole loss. */
  variance: 0,
  unknown: 0,
  /** Range times the variance of one replicate in its own unit, and range times its work. They size the next pass. */
  spread: 0,
  rangeWork: 0,
  /** The most that one replicate, and one instance, adds to `value`. */
  jump: 0,
  largest: 0,

  pullsPerArm: 0,
  pulls: 0,
  pullSquares: 0,
  pullVariance: 0,
  /** The variance of the pulls of one replicate. */
  pullSpread: 0,
  cumulative: 0,

  logExact: -Infinity,
  logBound: -Infinity,
  worstCase: 0,
  lecture: 0,
  lowerBound: 0,
  /** How many instances have each of these. */
  exacts: 0,
  bounds: 0,
  lowerBounds: 0,
  proofs: 0,
  vacuous: 0,
  violations: 0,
  undecided: 0,
  disagreements: 0,
  /** The highest ln(value / bound), and the first instance to have it. */
  logRatio: -Infinity,
  worstInstance: -1,
  noExact: undefined as Facts['noExact'],
});

export type Summary = ReturnType<typeof emptySummary>;

const SQUARED = ['valueSquares', 'variance'] as const;
const SCALED = ['range', 'value', 'errorRate', 'unknown', 'spread', 'rangeWork', 'jump', 'largest'] as const;

export function widen(summary: Summary, logRange: number): void {
  if (!(logRange > summary.logRange)) return;
  const shrink = Math.exp(summary.logRange - logRange);
  for (const field of SCALED) summary[field] *= shrink;
  for (const field of SQUARED) summary[field] *= shrink * shrink;
  summary.logRange = logRange;
}

function includeLoss(summary: Summary, { facts, tally }: Outcome): void {
  const { count, sum, squares } = tally;
  widen(summary, facts.logRange);
  const range = Math.exp(facts.logRange - summary.logRange);
  const value = (range * sum) / count;
  // One replicate shows no variance, but its square bounds it.
  const variance = count > 1 ? Math.max(squares - (sum * sum) / count, 0) / (count - 1) : squares;
  summary.range += range;
  summary.value += value;
  summary.valueSquares += value * value;
  summary.errorRate += (range * tally.errorSum) / count;
  summary.variance += (range * range * variance) / count;
  summary.unknown += (range * tally.capped) / count;
  summary.spread += range * variance;
  summary.rangeWork += (range * tally.work) / count;
  summary.jump = Math.max(summary.jump, range / count);
  summary.largest = Math.max(summary.largest, value);
}

function includeClaims(summary: Summary, { facts, tally, logExact }: Outcome, instance: number): void {
  const { logBound, proved, worstCase = 0, lecture = 0, lowerBound } = facts.claims;
  summary.worstCase += worstCase;
  summary.lecture += lecture;
  summary.proofs += +proved;
  if (lowerBound !== undefined) {
    summary.lowerBound += lowerBound;
    summary.lowerBounds++;
  }
  if (logBound === undefined) return;
  summary.logBound = logAdd(summary.logBound, logBound);
  summary.bounds++;
  // The lower limit is slow to find, and cannot set a record unless the estimate does.
  const logUnit = facts.logRange - logBound;
  if (logExact === undefined && !(tally.sum > tally.count * Math.exp(summary.logRatio - logUnit))) return;
  const logRatio = logExact === undefined ? Math.log(lowerLimit(tally)) + logUnit : logExact - logBound;
  if (logRatio > summary.logRatio) Object.assign(summary, { logRatio, worstInstance: instance });
}

export function include(summary: Summary, outcome: Outcome, instance: number): Summary {
  const { facts, tally, verdict, logExact } = outcome;
  const { arms, pullsPerArm, committed } = facts;
  const pulls = tally.meanPulls + pullsPerArm * arms + committed;
  summary.instances++;
  summary.methods |= 1 << METHODS.indexOf(facts.method);
  summary.fewestArms = Math.min(summary.fewestArms, arms);
  summary.mostArms = Math.max(summary.mostArms, arms);
  if (facts.minGap > 0) summary.minGap = Math.min(summary.minGap, facts.minGap);
  summary.badArms += facts.badArms;
  summary.replicates += tally.count;
  summary.errors += tally.errors;
  summary.capped += tally.capped;
  summary.work += tally.work;
  summary.pullsPerArm += pullsPerArm;
  summary.pulls += pulls;
  summary.pullSquares += pulls * pulls;
  summary.pullVariance += pullsVariance(tally);
  summary.pullSpread += pullsVariance(tally) * tally.count;
  summary.cumulative += facts.pulledGaps + tally.pulledGaps / tally.count;
  if (committed > 0) summary.cumulative += (committed * Math.exp(facts.logRange) * tally.sum) / tally.count;
  summary.vacuous += +(verdict === 'vacuous');
  summary.violations += +(verdict === 'violated');
  summary.undecided += +(verdict === 'inconclusive');
  summary.disagreements += +outcome.disagrees;
  summary.noExact = facts.noExact;
  if (logExact !== undefined) {
    summary.logExact = logAdd(summary.logExact, logExact);
    summary.exacts++;
  }
  if (!isLossless(facts) || tally.capped > 0) includeLoss(summary, outcome);
  includeClaims(summary, outcome, instance);
  return summary;
}

const FIELDS = Object.keys(emptySummary()) as (keyof Summary)[];

export function addSummaries(first: Summary, second: Summary): Summary {
  const [a, b] = [{ ...first }, { ...second }];
  widen(a, b.logRange);
  widen(b, a.logRange);
  const sum = emptySummary();
  for (const field of FIELDS) (sum[field] as number) = (a[field] as number) + (b[field] as number);
  const { logRatio, worstInstance } = b.logRatio > a.logRatio ? b : a;
  return Object.assign(sum, {
    methods: a.methods | b.methods,
    fewestArms: Math.min(a.fewestArms, b.fewestArms),
    mostArms: Math.max(a.mostArms, b.mostArms),
    minGap: Math.min(a.minGap, b.minGap),
    logRange: a.logRange,
    jump: Math.max(a.jump, b.jump),
    largest: Math.max(a.largest, b.largest),
    logExact: logAdd(a.logExact, b.logExact),
    logBound: logAdd(a.logBound, b.logBound),
    logRatio,
    worstInstance,
    noExact: a.noExact,
  });
}

/** A sample, and the value that its 1 stands for, in the summary's unit. */
export interface Scaled {
  sample: Sample;
  unit: number;
}

/** For a fixed set of instances: equal replicates with the same mean, variance, range and largest step. */
export function asReplicates({ instances, range, jump, value, variance, unknown }: Summary): Scaled {
  const count = range / jump;
  const sum = value / jump;
  const squares = Math.min((sum * sum) / count + variance / square(jump), sum);
  return { sample: { count, sum, squares, capped: unknown / jump }, unit: range / instances };
}

/** For random instances: each is one value. A few of them understate how large one can be, so the range is widened. */
export function asInstances({ instances, jump, largest, value, valueSquares, unknown }: Summary): Scaled {
  const unit = Math.max(jump, largest * (1 + 8 / instances), unknown / instances);
  return {
    sample: { count: instances, sum: value / unit, squares: valueSquares / square(unit), capped: unknown / unit },
    unit,
  };
}
