import { instanceCount, type Row } from '../experiment/experiment.js';
import { clamp } from '../math/logs.js';
import { ROW_CAP } from '../simulate/cost.js';
import type { Facts, Simulator } from '../simulate/simulator.js';
import { isPrecise, Z95 } from '../stats/interval.js';
import { addTallies, pullsVariance, type Tally } from '../stats/tally.js';
import { contradicts, evidenceNeeded, judge, type Verdict } from '../stats/verdict.js';
import { numericalError } from '../theory/loss.js';
import { type Pass, type Piece, type Plan, pieceOf } from './piece.js';

/** One instance, simulated and judged. */
export interface Outcome {
  facts: Facts;
  tally: Tally;
  verdict: Verdict;
  logExact: number | undefined;
  /** Whether the tally rules the exact value out. */
  disagrees: boolean;
}

/** No replicate can have a loss. */
export const isLossless = ({ maxLoss, logRange }: Facts): boolean => maxLoss === 0 || logRange === -Infinity;

/** An adaptive PAC algorithm almost never fails, and what a paper reports of it is its pulls. */
export const isSizedByPulls = ({ goal }: Row, pullsPerArm: number): boolean => goal === 'pac' && pullsPerArm === 0;

function verdictOn({ claims: { logJudged }, maxLoss, logRange }: Facts, tally: Tally, needed: number): Verdict {
  if (logJudged === undefined) return 'not-applicable';
  if (logJudged >= Math.log(maxLoss)) return 'vacuous';
  if (logRange === -Infinity) return 'holds';
  // In a very deep tail the two logarithms differ by their rounding, which must not tip a verdict to violated.
  return judge(tally, Math.exp(logJudged - logRange - 1e-15 * Math.min(logRange, 0)), needed);
}

/** The verdict is decided, or so many replicates are capped that it could never be `holds`. */
function isSettled(facts: Facts, tally: Tally, needed: number): boolean {
  if (verdictOn(facts, tally, needed) !== 'inconclusive') return true;
  return tally.capped > 0 && verdictOn(facts, { ...tally, sum: tally.capped }, needed) === 'violated';
}

function outcomeOf(facts: Facts, tally: Tally, logExact: number | undefined, needed: number): Outcome {
  const disagrees =
    logExact !== undefined &&
    contradicts(tally, Math.exp(logExact - facts.logRange) || 0, numericalError(logExact), needed);
  return { facts, tally, verdict: verdictOn(facts, tally, needed), logExact, disagrees };
}

/** The least counts keep a run from stopping on a lucky start, which would bias it. */
export function reachesPrecision(row: Row, facts: Facts, tally: Tally, precision: number): boolean {
  if (isSizedByPulls(row, facts.pullsPerArm)) {
    return tally.count >= 32 && !tally.capped && Z95 * Math.sqrt(pullsVariance(tally)) <= precision * tally.meanPulls;
  }
  return isLossless(facts) || (tally.errors >= 100 && isPrecise(tally, precision));
}

/** Extends the first block, and looks again after 2, 3, 4, 6, 8, 12… blocks until there are enough or a cap is near. */
function* planLooks(first: Piece, start: Tally, cap: Cap, isEnough: (tally: Tally) => boolean): Plan<Tally> {
  let [whole, total] = [start, start];
  let beyond: Tally | undefined;
  while (total.count < cap.replicates && !isEnough(total)) {
    const from = total.count;
    const to = Math.min(from + Math.max(first.step, whole.count / 2), cap.replicates);
    const unitWork = total.work / from;
    if (from > 1 && to * unitWork > cap.work) break;
    const [more] = yield [{ ...first, from, to, unitWork }];
    beyond = beyond ? addTallies(beyond, more) : (more as Tally);
    total = addTallies(whole, beyond);
    if (total.count === 2 * whole.count) [whole, beyond] = [total, undefined];
  }
  return total;
}

interface Cap {
  replicates: number;
  work: number;
}

const capOf = (maxReplicates: number | undefined, work: number): Cap =>
  maxReplicates ? { replicates: maxReplicates, work: Infinity } : { replicates: 1e12, work };

/** Replicates in proportion to the range of the loss, which is near Neyman's allocation when losses are rare. */
function replicatesIn({ replicates, logRange, instances }: Pass, facts: Facts, most = Infinity): number {
  const fewest = clamp(Math.floor(1e8 / (instances * facts.work)), 2, 256);
  const share = isLossless(facts) && facts.pullsPerArm > 0 ? 0 : Math.min(Math.exp(facts.logRange - logRange), 1);
  return Math.min(Math.max(Math.ceil(replicates * (share || 0)), fewest), most);
}

/** A verdict takes about 0.1 ms, so more instances than this would take minutes. */
const MOST_SETTLED = 5e5;

/** More replicates for an undecided instance among many. They settle its verdict, and stay out of the estimate. */
function* planVerdict(row: Row, sampled: Piece, facts: Facts, tally: Tally, maxReplicates?: number): Plan<Verdict> {
  const instances = instanceCount(row.source);
  const needed = evidenceNeeded(instances);
  if (instances > MOST_SETTLED && !maxReplicates) return 'inconclusive';
  // Where rare events are sampled as such, few instances need more than a moment, so those few may take longer.
  const decisive = facts.pullsPerArm > 0 && row.experiment.method === 'auto';
  const cap = capOf(maxReplicates, Math.max((2 * ROW_CAP) / instances, decisive ? 4e7 : 0));
  cap.replicates -= tally.count;
  const step = Math.floor(Math.min(facts.block, cap.replicates, (cap.work * tally.count) / tally.work / 2));
  if (step < 1) return 'inconclusive';
  const first = { ...sampled, phase: sampled.phase + 1, to: step, step };
  const [start] = yield [first];
  const more = yield* planLooks(first, start, cap, (sofar) => isSettled(facts, addTallies(tally, sofar), needed));
  return verdictOn(facts, addTallies(tally, more), needed);
}

/** Without a pass, the instance is the row's only one, and sizes itself. */
export function* planOutcome(row: Row, instance: number, pass: Pass | undefined): Plan<Outcome> {
  const { sizing, exact } = row.experiment;
  const needed = evidenceNeeded(instanceCount(row.source));
  const facts: Facts = (yield [pieceOf('facts', undefined, instance)])[0];
  const { block, work } = facts;

  let count: number;
  if ('replicates' in sizing) count = sizing.replicates;
  else count = pass ? replicatesIn(pass, facts, sizing.maxReplicates) : Math.min(block, sizing.maxReplicates ?? block);
  const first = pieceOf('tally', undefined, instance, pass?.phase, 0, count, block, work);
  const hasExact = exact && !facts.noExact && !pass?.pilot;
  const values = yield hasExact ? [first, pieceOf('exact', undefined, instance)] : [first];
  let tally: Tally = values[0];
  const logExact: number | undefined = values[1];

  if ('precision' in sizing && !pass) {
    const isEnough = (sofar: Tally): boolean =>
      isSettled(facts, sofar, needed) &&
      ((sofar.capped > 0 && sofar.count >= 32) || reachesPrecision(row, facts, sofar, sizing.precision));
    tally = yield* planLooks(first, tally, capOf(sizing.maxReplicates, ROW_CAP), isEnough);
  }
  const outcome = outcomeOf(facts, tally, logExact, needed);
  if (outcome.verdict === 'inconclusive' && 'precision' in sizing && pass && !pass.pilot) {
    outcome.verdict = yield* planVerdict(row, first, facts, tally, sizing.maxReplicates);
  }
  return outcome;
}

/** What `planOutcome` comes to for fixed replicates that fit in one block. The plan would cost as much as the work. */
export function shortcut(
  simulator: Simulator,
  instance: number,
  replicates: number,
  needed: number,
): Outcome | undefined {
  const facts = simulator.facts(instance);
  if (replicates > facts.block) return undefined;
  const logExact = simulator.row.experiment.exact && !facts.noExact ? simulator.logExact(instance) : undefined;
  return outcomeOf(facts, simulator.tally(instance, 0, 0, replicates), logExact, needed);
}
