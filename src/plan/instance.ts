import { instanceCount, type Row } from '../experiment/experiment.js';
import { addedCount } from '../experiment/law.js';
import { clamp, powerOfTwoAtMost } from '../math/logs.js';
import { type Evidence, measureOf } from '../metrics/estimate.js';
import { addTallies } from '../metrics/index.js';
import type { Facts, Outcome, Tally } from '../metrics/metric.js';
import type { Verdict } from '../stats/verdict.js';
import {
  isLossless,
  isSettled,
  isSizedByPulls,
  knowsLoss,
  knowsPulls,
  neededIn,
  outcomeOf,
  verdictOn,
} from './judge.js';
import { canLearn, isBetter, isOutOfReach, learnedShare, planLearned } from './learning.js';
import { capOf, lookUntil } from './looks.js';
import { type Ask, type Pass, STREAM, type Subject, type TallyPiece } from './piece.js';
import * as tuning from './tuning.js';

export const isWeighted = ({ method }: Facts): boolean => method === 'importance' || method === 'conditional';

/** Plans the instances of one row: how many replicates each gets, by which method, and its verdict. */
export class InstancePlan {
  private readonly needed: number;
  private readonly own: number;
  private readonly added: number;

  constructor(
    private readonly row: Row,
    private readonly ask: Ask,
    /** Without a pass, the instance is the row's only one. */
    private readonly pass?: Pass,
  ) {
    this.needed = neededIn(row);
    this.own = instanceCount(row.source);
    this.added = addedCount(row);
  }

  /** The replicates of an instance, unless it sizes itself. In a pass they go by the range of its loss (Neyman). */
  replicatesOf(facts: Facts): number | undefined {
    const { row, pass, own, added } = this;
    const { sizing, method } = row.experiment;
    // The added instances together get no more than the user's.
    if ('replicates' in sizing)
      return Math.ceil(sizing.replicates * (facts.number < own ? 1 : Math.min(own / added, 1)));
    if (!pass || method === 'learned') return undefined;
    const fewest = clamp(
      Math.floor(tuning.FLOOR.work / ((own + added) * facts.work)),
      tuning.FLOOR.fewest,
      tuning.FLOOR.most,
    );
    const logRange = (measureOf(row) === 'error' ? facts.logErrorRange : facts.logRange) + facts.logWeight;
    const share = isSizedByPulls(row) ? 1 : isLossless(facts) ? 0 : Math.min(Math.exp(logRange - pass.logRange), 1);
    return Math.min(Math.max(Math.ceil(pass.replicates * (share || 0)), fewest), sizing.maxReplicates ?? Infinity);
  }

  /** The plain replicates beside weighted ones, where a table needs them. */
  besideOf(facts: Facts): number {
    const { sizing, perArm, perReplicate } = this.row.experiment;
    if (!(perArm || perReplicate) || !isWeighted(facts) || facts.number >= this.own || this.pass?.pilot) return 0;
    return 'replicates' in sizing ? sizing.replicates : Math.ceil(tuning.PLAIN_BESIDE / this.own);
  }

  outcomeOf(subject: Subject): Outcome {
    const { row, ask, pass, needed } = this;
    const { sizing, method } = row.experiment;
    const facts = ask({ kind: 'facts', subject })[0];
    const { block } = facts;
    const count = this.replicatesOf(facts);
    const beside = this.besideOf(facts);
    const stream = pass?.pilot ? STREAM.pilot : STREAM.counted;
    const first: TallyPiece = { kind: 'tally', subject, stream, block, from: 0, to: count ?? block };
    const {
      0: counted,
      1: exact,
      2: plain,
    } = ask(
      count === undefined ? undefined : first,
      row.experiment.exact && !facts.noExact && !pass?.pilot ? { kind: 'exact', subject } : undefined,
      beside > 0 ? { ...first, to: beside, sampling: 'plain' } : undefined,
    );
    const tally = counted ?? this.sampleEnough(first, facts);
    let evidence: Evidence = { facts, tally, plain, logLearnedUnit: undefined };
    if (method === 'learned' ? facts.maxLoss > 0 : !counted && this.lacksLosses(facts, tally)) {
      const learned = planLearned(row, ask, subject, facts, tally);
      if (method === 'learned' || isBetter(row, learned)) evidence = learned;
    }
    const outcome = outcomeOf(row, evidence, exact, needed);
    if (
      outcome.verdict === 'inconclusive' &&
      counted &&
      'precision' in sizing &&
      !pass?.pilot &&
      facts.number < this.own
    ) {
      outcome.verdict = this.settle(first, facts, tally, sizing.maxReplicates);
    }
    return outcome;
  }

  private lacksLosses(facts: Facts, tally: Tally): boolean {
    const { row } = this;
    const { sizing } = row.experiment;
    if (!canLearn(row, facts, tally) || 'replicates' in sizing) return false;
    return !knowsLoss(row, { facts, tally }, row.goal === 'pac' ? sizing.learnedPrecision : sizing.precision);
  }

  /** Samples until the precision is reached and the verdict is in, or until learning is the quicker way. */
  private sampleEnough(first: TallyPiece, facts: Facts): Tally {
    const { row, needed } = this;
    const { sizing, method } = row.experiment;
    const { precision, learnedPrecision, maxReplicates } = sizing as Extract<typeof sizing, { precision: number }>;
    const work = this.pass ? learnedShare(row) / 4 : tuning.ROW_CAP;
    const byPulls = isSizedByPulls(row);
    /** `holds` takes about this many plain replicates without a loss. */
    const toHold = needed * Math.exp(facts.logRange - (facts.claims.logJudged ?? 0));

    return lookUntil(this.ask, first, capOf(maxReplicates, work), (tally) => {
      const { count, capped } = tally.loss;
      const settled = isSettled(facts, tally, needed);
      const hasPulls = !byPulls || (capped > 0 ? count >= tuning.FEWEST_REPLICATES : knowsPulls(tally, precision));
      if (method !== 'learned' && !canLearn(row, facts, tally)) {
        // A failure rate that may yet prove rare needs enough replicates to tell.
        const mayBeRare = byPulls && count * tuning.RARE < 2 && !capped && facts.maxLoss > 0 && method === 'auto';
        return settled && !mayBeRare && (byPulls ? hasPulls : knowsLoss(row, { facts, tally }, precision));
      }
      const cannotSettle = capped > 0 || toHold > (maxReplicates ?? (work * count) / tally.effort.work / 2);
      if (!(settled || cannotSettle) || !hasPulls) return false;
      if (method === 'learned') return count >= tuning.FEWEST_LEARNED || tally.effort.work >= tuning.PATIENCE;
      if (!this.lacksLosses(facts, tally)) return settled;
      return byPulls
        ? isOutOfReach(tally, learnedPrecision, tuning.PLAIN_FAILURES_WORK)
        : isOutOfReach(tally, precision, work);
    });
  }

  /** More replicates for an undecided instance among many. They settle its verdict, and stay out of the estimate. */
  private settle(sampled: TallyPiece, facts: Facts, tally: Tally, maxReplicates?: number): Verdict {
    const { row, own, needed } = this;
    if (own > tuning.MOST_SETTLED && !maxReplicates) return 'inconclusive';
    const isDecisive = facts.equal && row.experiment.method === 'auto';
    const cap = capOf(maxReplicates, Math.max(tuning.ROW_CAP / own, isDecisive ? tuning.SETTLING_WORK : 0));
    cap.replicates -= tally.loss.count;
    const affordable = Math.min(cap.replicates, (cap.work * tally.loss.count) / tally.effort.work / 2);
    if (affordable < 1) return 'inconclusive';
    const to = Math.min(Math.max(facts.block, tuning.FEWEST_REPLICATES), powerOfTwoAtMost(affordable));
    const isEnough = (more: Tally): boolean => isSettled(facts, addTallies(tally, more), needed);
    const more = lookUntil(this.ask, { ...sampled, stream: STREAM.settling, to }, cap, isEnough);
    return verdictOn(facts, addTallies(tally, more).loss, needed);
  }
}
