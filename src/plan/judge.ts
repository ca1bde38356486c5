import { instanceCount, type Row } from '../experiment/experiment.js';
import { logOf } from '../metrics/cells.js';
import { type Evidence, estimateOf, isTrusted, measureOf, upperOf } from '../metrics/estimate.js';
import type { Exact, Facts, Outcome, Tally } from '../metrics/metric.js';
import { pullsVariance } from '../metrics/pulls.js';
import { isPrecise, type Sample, Z95 } from '../stats/interval.js';
import { contradicts, evidenceNeeded, judge, type Verdict } from '../stats/verdict.js';
import { numericalError } from '../theory/loss.js';
import { FEWEST_LOSSES, FEWEST_REPLICATES } from './tuning.js';

/** No replicate can have a loss. */
export const isLossless = ({ maxLoss, logRange }: Facts): boolean => maxLoss === 0 || logRange === -Infinity;

/** An adaptive PAC algorithm almost never fails, and what a paper reports of it is its pulls. */
export const isSizedByPulls = ({ goal, algorithm }: Row): boolean => goal === 'pac' && !algorithm.equal;

export const neededIn = ({ source }: Row): number => evidenceNeeded(instanceCount(source));

/** In a very deep tail the two logarithms differ by their rounding, which must not tip a verdict to violated. */
const inUnit = (logBound: number, logUnit: number): number =>
  Math.exp(logBound - logUnit - 1e-15 * Math.min(logUnit, 0));

/** For losses in the range that the facts give. */
export function verdictOn(
  { claims: { logJudged }, maxLoss, logRange }: Facts,
  losses: Sample,
  needed: number,
): Verdict {
  if (logJudged === undefined) return 'not-applicable';
  if (maxLoss === 0 || logJudged >= Math.log(maxLoss)) return 'vacuous';
  return logRange === -Infinity ? 'holds' : judge(losses, inUnit(logJudged, logRange), needed);
}

/** The verdict is decided, or never will be: too many replicates are capped for `holds`, and too few fail for `violated`. */
export function isSettled(facts: Facts, { loss }: Tally, needed: number): boolean {
  if (verdictOn(facts, loss, needed) !== 'inconclusive') return true;
  const neverHolds = loss.capped > 0 && verdictOn(facts, { ...loss, sum: loss.capped }, needed) === 'violated';
  return neverHolds && verdictOn(facts, { ...loss, capped: 0 }, needed) === 'holds';
}

/** Weights cut down to their unit have a known range and a mean that is too low, so they can prove a violation. */
export function verdictOf(evidence: Evidence, needed: number): Verdict {
  const { facts, tally, plain, logLearnedUnit } = evidence;
  if (logLearnedUnit === undefined) return verdictOn(facts, tally.loss, needed);
  const proved = verdictOn(facts, (plain as Tally).loss, needed);
  if (proved !== 'inconclusive') return proved;
  const logBound = facts.claims.logJudged as number;
  const truncated = { ...tally.loss, sum: tally.weights?.truncated ?? 0 };
  if (judge(truncated, inUnit(logBound, logLearnedUnit), needed) === 'violated') return 'violated';
  const isBelow = isTrusted(evidence, 'loss') && logOf(upperOf(estimateOf(evidence, 'loss'))) <= logBound;
  return isBelow ? 'supported' : 'inconclusive';
}

export const knowsPulls = (tally: Tally, precision: number): boolean =>
  tally.loss.count >= FEWEST_REPLICATES &&
  !tally.loss.capped &&
  Z95 * Math.sqrt(pullsVariance(tally)) * tally.loss.count <= precision * (tally.pulls?.sum ?? 0);

export function knowsLoss(row: Row, evidence: Evidence, precision: number): boolean {
  const measure = measureOf(row);
  if (isLossless(evidence.facts)) return true;
  const isEnough = evidence.tally.loss.errors >= FEWEST_LOSSES && isPrecise(estimateOf(evidence, measure), precision);
  return isEnough && isTrusted(evidence, measure);
}

export function isConverged(row: Row, evidence: Evidence): boolean | undefined {
  const { sizing } = row.experiment;
  if ('replicates' in sizing) return undefined;
  if (evidence.logLearnedUnit !== undefined) return knowsLoss(row, evidence, sizing.learnedPrecision);
  return isSizedByPulls(row)
    ? knowsPulls(evidence.tally, sizing.precision)
    : knowsLoss(row, evidence, sizing.precision);
}

export function outcomeOf(row: Row, evidence: Evidence, exact: Exact | undefined, needed: number): Outcome {
  const { facts, tally, plain, logLearnedUnit } = evidence;
  const disagrees =
    exact !== undefined &&
    logLearnedUnit === undefined &&
    contradicts(tally.loss, Math.exp(exact.logLoss - facts.logRange) || 0, numericalError(exact.logLoss), needed);
  const verdict = verdictOf(evidence, needed);
  return { facts, tally, plain, logLearnedUnit, verdict, exact, disagrees, converged: isConverged(row, evidence) };
}
