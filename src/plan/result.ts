import type { Row } from '../experiment/experiment.js';
import { clamp, square } from '../math/logs.js';
import { intervalOf, isPrecise, standardError, Z95 } from '../stats/interval.js';
import { contradicts, evidenceNeeded, type Verdict } from '../stats/verdict.js';
import { numericalError } from '../theory/loss.js';
import { isSizedByPulls, type Outcome, reachesPrecision } from './outcome.js';
import {
  asInstances,
  asReplicates,
  emptySummary,
  include,
  METHODS,
  type Scaled,
  type Summary,
  widen,
} from './summary.js';
import { logHardestLoss } from './unseen.js';

/** The computed cells of a line, in the order in which the ledger stores them. Append only. */
// biome-ignore format: a table reads better than a column
export const RESULT_FIELDS = [
  'k', 'min_gap', 'bad_arms', 'method', 'replicates', 'errors', 'capped', 'converged',
  'estimate', 'std_error', 'ci_low', 'ci_high', 'simulation_error', 'error_rate', 'exact',
  'log10_estimate', 'log10_ci_low', 'log10_ci_high', 'log10_exact', 'log10_bound',
  'pulls_per_arm', 'pulls', 'pulls_std_error', 'cumulative_regret',
  'bound', 'worst_case_bound', 'lecture_bound', 'lower_bound', 'proved',
  'verdict', 'violations', 'undecided', 'max_ratio', 'worst_instance',
  'disagrees', 'no_exact', 'means',
] as const;

export type ResultField = (typeof RESULT_FIELDS)[number];

/** A number too small for a double is text. `null` is an empty cell. */
export type Cell = number | string | boolean | null;

export type Result = Cell[];

/** Logarithms and their units leave noise in the last digits. */
const tidy = (x: number, digits = 14): number => (Number.isInteger(x) ? x : Number(x.toPrecision(digits)));

/** x·e^logUnit, with its digits kept at any depth. */
function scaled(x: number, logUnit: number): number | string {
  if (logUnit === 0 || x === 0) return x;
  if (logUnit === -Infinity) return 0;
  const log = Math.log(x) + logUnit;
  if (Math.abs(log) < 706) return tidy(Math.abs(logUnit) < 700 ? x * Math.exp(logUnit) : Math.exp(log));
  if (log === Infinity) return 'Infinity';
  const exponent = Math.floor(log / Math.LN10);
  const [digits, carry] = Math.exp(log - exponent * Math.LN10)
    .toExponential(clamp(Math.floor(15 - Math.log10(Math.abs(log))), 1, 9))
    .split('e');
  return `${Number(digits)}e${BigInt(exponent + Number(carry))}`;
}

type Deep = [x: number, logUnit: number];

/** Weighted counts can pass 1 by chance. */
const probability = (x: number, logUnit: number): Deep => (Math.log(x) + logUnit > 0 ? [1, 0] : [x, logUnit]);

function log10(x: number, logUnit: number): number | null {
  const log = (Math.log(x) + logUnit) / Math.LN10;
  return Number.isFinite(log) ? tidy(log, Math.abs(log) < 1e6 ? 14 : 17) : null;
}

function verdictOf({ bounds, vacuous, violations, undecided }: Summary): Verdict {
  if (bounds === 0) return 'not-applicable';
  if (violations + undecided > 0) return violations > 0 ? 'violated' : 'inconclusive';
  return vacuous === bounds ? 'vacuous' : 'holds';
}

/** What differs between a line for one instance and a line for many. */
interface Estimate extends Scaled {
  logUnit: number;
  simulationError: number;
  errorRate: number;
  pullsError: number;
  converged: boolean | null;
  disagrees: boolean;
  means?: string;
  /** The upper limit, where it has a unit of its own. */
  upper?: Deep;
}

function resultOf({ goal, delta }: Row, summary: Summary, estimate: Estimate): Result {
  const { instances, mostArms, logRatio } = summary;
  const { sample, logUnit, unit } = estimate;
  const { mean, stdError, low, high } = intervalOf(sample);
  const limited = goal === 'pac' ? probability : (x: number, log: number): Deep => [x, log];
  const [value, lower] = [limited(mean * unit, logUnit), limited(low * unit, logUnit)];
  const upper = limited(...(estimate.upper ?? [high * unit, logUnit]));
  const ofAll = (count: number): boolean => count === instances;
  const average = (sum: number): number => tidy(sum / instances);
  const [logExact, logBound] = [summary.logExact - Math.log(instances), summary.logBound - Math.log(instances)];
  const oneK = summary.fewestArms === mostArms;
  const cells: Record<ResultField, Cell> = {
    k: oneK ? mostArms : null,
    min_gap: summary.minGap < Infinity ? tidy(summary.minGap, 12) : null,
    bad_arms: average(summary.badArms),
    method: METHODS.filter((_, bit) => summary.methods & (1 << bit)).join('+'),
    replicates: summary.replicates,
    errors: summary.errors,
    capped: summary.capped,
    converged: estimate.converged,
    estimate: scaled(...value),
    std_error: scaled(stdError * unit, logUnit),
    ci_low: scaled(...lower),
    ci_high: scaled(...upper),
    simulation_error: scaled(Math.min(estimate.simulationError, stdError * unit), logUnit),
    error_rate: scaled(...probability(estimate.errorRate, logUnit)),
    exact: ofAll(summary.exacts) ? scaled(1, logExact) : null,
    log10_estimate: log10(...value),
    log10_ci_low: log10(...lower),
    log10_ci_high: log10(...upper),
    log10_exact: ofAll(summary.exacts) ? log10(1, logExact) : null,
    log10_bound: ofAll(summary.bounds) ? log10(1, logBound) : null,
    pulls_per_arm: oneK && summary.pullsPerArm > 0 ? average(summary.pullsPerArm) : null,
    pulls: average(summary.pulls),
    pulls_std_error: tidy(estimate.pullsError),
    cumulative_regret: average(summary.cumulative),
    bound: goal === 'pac' ? delta : ofAll(summary.bounds) ? scaled(1, logBound) : null,
    worst_case_bound: average(summary.worstCase) || null,
    lecture_bound: average(summary.lecture) || null,
    lower_bound: ofAll(summary.lowerBounds) ? average(summary.lowerBound) : null,
    proved: ofAll(summary.proofs),
    verdict: verdictOf(summary),
    violations: summary.violations,
    undecided: summary.undecided,
    max_ratio: summary.bounds > 0 ? scaled(1, logRatio) : null,
    worst_instance: instances > 1 && summary.worstInstance >= 0 ? summary.worstInstance : null,
    disagrees: estimate.disagrees,
    no_exact: summary.noExact ?? null,
    means: estimate.means ?? null,
  };
  return RESULT_FIELDS.map((field) => cells[field]);
}

export function resultOfOne(row: Row, outcome: Outcome): Result {
  const { facts, tally, disagrees } = outcome;
  const { sizing } = row.experiment;
  const summary = include(emptySummary(), outcome, 0);
  return resultOf(row, summary, {
    sample: tally,
    unit: 1,
    logUnit: facts.logRange,
    simulationError: standardError(tally),
    errorRate: tally.errorSum / tally.count,
    pullsError: Math.sqrt(summary.pullVariance),
    converged: 'precision' in sizing ? reachesPrecision(row, facts, tally, sizing.precision) : null,
    disagrees,
    means: facts.means,
  });
}

/** Whether the simulation's own error is small enough, whatever the instances add to it. */
export function isPreciseOverall(row: Row, summary: Summary, precision: number): boolean {
  if (isSizedByPulls(row, summary.pullsPerArm)) {
    return summary.capped === 0 && Z95 * Math.sqrt(summary.pullVariance) <= precision * summary.pulls;
  }
  return summary.range === 0 || isPrecise(asReplicates(summary).sample, precision);
}

/** Allows for one more instance, as hard as the row's law can make it. */
function upperOverInstances(row: Row, summary: Summary): Estimate['upper'] {
  const logHardest = logHardestLoss(row, summary.pullsPerArm / summary.instances);
  if (logHardest === -Infinity) return undefined;
  const widened = { ...summary };
  widen(widened, logHardest);
  const { sample, unit } = asInstances({
    ...widened,
    jump: Math.max(widened.jump, Math.exp(logHardest - widened.logRange)),
  });
  return [intervalOf(sample).high * unit, widened.logRange];
}

export function resultOfMany(row: Row, summary: Summary): Result {
  const { sizing } = row.experiment;
  const { instances, logRange, logExact } = summary;
  const isRandom = row.source.instances.kind === 'random';
  const lossless = summary.range === 0;
  const unseen = { count: isRandom ? instances : summary.replicates, sum: 0, squares: 0, capped: 0 };
  const replicates = lossless ? { sample: unseen, unit: +(row.goal === 'pac') } : asReplicates(summary);
  const truth = Math.exp(logExact - logRange) / summary.range;
  const betweenInstances = Math.max(summary.pullSquares / instances - square(summary.pulls / instances), 0);
  const pullsVary = isRandom && summary.pullVariance + +(summary.replicates === instances && !summary.pullsPerArm) > 0;
  return resultOf(row, summary, {
    ...(isRandom && !lossless ? asInstances(summary) : replicates),
    logUnit: lossless ? 0 : logRange,
    upper: upperOverInstances(row, summary),
    simulationError: standardError(replicates.sample) * replicates.unit,
    errorRate: summary.errorRate / instances,
    pullsError: pullsVary ? Math.sqrt(betweenInstances / (instances - 1)) : Math.sqrt(summary.pullVariance) / instances,
    converged: 'precision' in sizing ? isPreciseOverall(row, summary, sizing.precision) : null,
    disagrees:
      summary.disagreements > 0 ||
      (summary.exacts === instances &&
        !lossless &&
        contradicts(replicates.sample, truth, numericalError(logExact), evidenceNeeded(1))),
  });
}
