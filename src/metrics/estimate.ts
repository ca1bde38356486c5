import type { Row } from '../experiment/experiment.js';
import { square } from '../math/logs.js';
import { intervalOf, lowerLimit, type Sample } from '../stats/interval.js';
import type { Deep } from './cells.js';
import type { Outcome, Tally } from './metric.js';

export type Quantity = 'loss' | 'error';

/** What `precision` governs. */
export const measureOf = ({ goal, experiment }: Row): Quantity =>
  goal === 'regret' && experiment.regret?.measure === 'error_rate' ? 'error' : 'loss';

/** Values in [0, 1], and ln of what their 1 stands for. */
export interface Estimate extends Sample {
  logUnit: number;
}

/** An outcome before it is judged. */
export type Evidence = Pick<Outcome, 'facts' | 'tally' | 'plain' | 'logLearnedUnit'>;

/** Under this many replicates' worth of weight, a learned interval means nothing. */
const LEAST_EFFECTIVE = 30;
/** Weights have no known limit, so the interval allows for one more that is this many times the largest seen. */
const HEADROOM = 2;
/** What one learner of four alone found says how much all missed (Good 1953): about a quarter of it. This is twice that. */
const MISSED_PER_LONE = 0.5;

function sampleOf(tally: Tally, quantity: Quantity, logUnit: number): Estimate {
  const { count, capped } = tally.loss;
  const { sum, squares } = (quantity === 'error' && tally.error) || tally.loss;
  return { count, sum, squares, capped, logUnit };
}

/** What plain replicates alone show of a learned row. */
export const sureEstimate = ({ plain, facts }: Evidence, quantity: Quantity): Estimate =>
  sampleOf(plain as Tally, quantity, quantity === 'error' ? 0 : facts.logRange);

/** The replicates that were cut off, and the ways of failing that the learners may have missed, count as unknown. */
function learnedEstimate({ tally, facts, logLearnedUnit = 0 }: Evidence, quantity: Quantity): Estimate {
  const { count, sum, squares } = sampleOf(tally, quantity, 0);
  const weights = tally.weights as NonNullable<Tally['weights']>;
  const unit = HEADROOM * (quantity === 'error' ? weights.largestError : weights.largest) || 1;
  const missed = sum * MISSED_PER_LONE * (weights.lone / tally.loss.sum || 0);
  const logUnit = logLearnedUnit + Math.log(unit) - (quantity === 'error' ? Math.log(facts.maxLoss) : 0);
  return {
    count,
    sum: sum / unit,
    squares: squares / square(unit),
    capped: (weights.unknown + missed) / unit,
    logUnit,
  };
}

export function estimateOf(evidence: Evidence, quantity: Quantity): Estimate {
  if (evidence.logLearnedUnit !== undefined) return learnedEstimate(evidence, quantity);
  const { tally, facts } = evidence;
  return sampleOf(tally, quantity, quantity === 'error' ? facts.logErrorRange : facts.logRange);
}

/** Whether an estimate's own upper limit stands. Where a learned one does not, the plain replicates give it. */
export function isTrusted(evidence: Evidence, quantity: Quantity): boolean {
  if (evidence.logLearnedUnit === undefined) return true;
  const [learned, sure] = [learnedEstimate(evidence, quantity), sureEstimate(evidence, quantity)];
  const { sum, squares, capped } = learned;
  if (sure.capped > 0 || capped > sum || !(square(sum) >= LEAST_EFFECTIVE * squares && sum > 0)) return false;
  return Math.log(lowerLimit(sure) / 2) + sure.logUnit <= Math.log(intervalOf(learned).high) + learned.logUnit;
}

export const upperOf = (estimate: Estimate): Deep => [intervalOf(estimate).high, estimate.logUnit];
