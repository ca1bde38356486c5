import { instanceCount, type Row } from '../experiment/experiment.js';
import { addedCount } from '../experiment/law.js';
import { square, total } from '../math/logs.js';
import { type Evidence, estimateOf, isTrusted, measureOf } from '../metrics/estimate.js';
import type { Facts, Tally } from '../metrics/metric.js';
import { Z95 } from '../stats/interval.js';
import { mayLearn } from './cost.js';
import { knowsLoss, neededIn, verdictOf } from './judge.js';
import { logUnitOf } from './lesson.js';
import { capOf, lookUntil } from './looks.js';
import { type Ask, STREAM, type Subject, type TallyPiece } from './piece.js';
import * as tuning from './tuning.js';

/** The work that one of a row's instances may spend on learning and on learned replicates. */
export const learnedShare = (row: Row): number =>
  Math.max(
    tuning.LEARNED_CAP / (instanceCount(row.source) + addedCount(row)),
    2 * tuning.LEARNERS * tuning.LEAST_LEARNING,
  );

/** Whether losses are so rare, and replicates so cheap, that learning is worth a try. */
export function canLearn(row: Row, facts: Facts, { loss, effort }: Tally): boolean {
  const { sizing } = row.experiment;
  if (!mayLearn(row) || facts.maxLoss === 0 || 'replicates' in sizing) return false;
  const affordable = sizing.maxReplicates ?? (tuning.LEARNED_CAP * loss.count) / effort.work;
  return affordable >= tuning.FEWEST_LEARNED && loss.errors + 1 < tuning.RARE * loss.count;
}

/** Whether plain sampling would pass `allowed` before it saw the losses that this precision takes. */
export const isOutOfReach = ({ loss, effort }: Tally, precision: number, allowed: number): boolean =>
  effort.work >= tuning.PATIENCE && (1.5 * effort.work * square(Z95 / precision)) / (loss.errors + 1) > allowed;

/** Several learners work apart. Their mixtures are then pooled and frozen, and fresh replicates give the estimate. */
export function planLearned(row: Row, ask: Ask, subject: Subject, facts: Facts, plain: Tally): Evidence {
  const { sizing } = row.experiment;
  const effort = Math.round(learnedShare(row) / (2 * tuning.LEARNERS));
  const streams = Array.from({ length: tuning.LEARNERS }, (_, learner) => STREAM.learner + learner);
  const lessons = ask(...streams.map((stream) => ({ kind: 'learn', subject, stream, effort }) as const));
  const found = lessons.filter(({ logLoss }) => logLoss > -Infinity);
  const logLearnedUnit = logUnitOf(lessons, facts.maxLoss);
  const evidenceOf = (tally: Tally): Evidence => ({ facts, tally, plain, logLearnedUnit });
  const sampling = found.length > 0 ? found : lessons;
  const first: TallyPiece = { kind: 'tally', subject, stream: STREAM.weighted, sampling, block: 1, from: 0, to: 64 };
  if ('replicates' in sizing) return evidenceOf(ask({ ...first, to: plain.loss.count })[0]);

  const needed = neededIn(row);
  const cap = capOf(sizing.maxReplicates, learnedShare(row) - total(lessons.map(({ work }) => work)));
  const isEnough = (tally: Tally): boolean => {
    if (tally.loss.count < tuning.FEWEST_LEARNED) return false;
    if (tally.loss.errors === 0) return true;
    const evidence = evidenceOf(tally);
    const verdict = verdictOf(evidence, needed);
    // Plain replicates that were cut off leave the upper limit open, so only a violation is left to find.
    if (plain.loss.capped > 0) return verdict === 'violated' || isWellBelow(evidence);
    return knowsLoss(row, evidence, sizing.learnedPrecision) && verdict !== 'inconclusive';
  };
  return evidenceOf(lookUntil(ask, first, cap, isEnough));
}

function isWellBelow({ facts, tally, logLearnedUnit = 0 }: Evidence): boolean {
  return Math.log((2 * tally.loss.sum) / tally.loss.count) + logLearnedUnit < (facts.claims.logJudged ?? Infinity);
}

/** Under `auto`, learned replicates give the estimate unless the plain ones say more. */
export function isBetter(row: Row, learned: Evidence): boolean {
  const { sum, squares } = estimateOf(learned, measureOf(row));
  const { errors } = (learned.plain as Tally).loss;
  if (verdictOf(learned, neededIn(row)) === 'violated') return sum > 0;
  return square(sum) > errors * squares && (errors < 10 || isTrusted(learned, measureOf(row)));
}
