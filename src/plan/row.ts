import { isEqualAllocation } from '../algorithms/algorithm.js';
import { builtIn } from '../algorithms/load.js';
import { instanceCount, type Row } from '../experiment/experiment.js';
import { clamp, powerOfTwoAtMost, square } from '../math/logs.js';
import { ROW_CAP, roughInstanceWork } from '../simulate/cost.js';
import { Z95 } from '../stats/interval.js';
import { addTallies } from '../stats/tally.js';
import { isSizedByPulls, type Outcome, planOutcome } from './outcome.js';
import { halvesOf, isOneBlock, type Pass, type Piece, type Plan, pieceOf } from './piece.js';
import { isPreciseOverall, type Result, resultOfMany, resultOfOne } from './result.js';
import { addSummaries, emptySummary, include, type Summary } from './summary.js';

export interface FinishedRow {
  result: Result;
  /** Of the pass that counted, in a row of many instances. */
  phase?: number;
}

/** The pieces that a Simulator computes. All others have plans. */
export const isAtomic = (piece: Piece): boolean =>
  piece.kind === 'facts' || piece.kind === 'exact' || (piece.kind === 'tally' && isOneBlock(piece));

function summaryPiece(pass: Pass, instanceWork: number): Piece {
  const step = powerOfTwoAtMost(clamp(2e6 / instanceWork, 1, 512));
  return pieceOf('summary', pass, 0, pass.phase, 0, pass.instances, step, instanceWork);
}

/** The replicates that the instance with the widest range needs, for the whole row to reach its precision. */
function replicatesNeeded(row: Row, last: Summary, precision: number): number {
  const scale = instanceCount(row.source) / last.instances;
  const margin = (1.3 * square(Z95 / precision)) / scale;
  if (isSizedByPulls(row, last.pullsPerArm)) return (margin * last.pullSpread) / square(last.pulls);
  if (last.range === 0) return 0;
  return last.value > 0 ? (margin * last.spread) / square(last.value) + 4 / (precision * scale * last.value) : Infinity;
}

/** A pilot sizes a pass over all instances. Should that fall short, it is discarded too, and sizes another. */
function* planPasses(row: Row, precision: number, maxReplicates?: number): Plan<[phase: number, Summary]> {
  const instances = instanceCount(row.source);
  const algorithm = builtIn(row.algorithm);
  const pilotSize = Math.min(instances, algorithm && isEqualAllocation(algorithm) ? 4096 : 64);
  let pass: Pass = { phase: 0, pilot: true, instances: pilotSize, replicates: 0, logRange: 0 };
  let piece = summaryPiece(pass, roughInstanceWork(row, 2) + 1e8 / pilotSize);
  for (;;) {
    const last: Summary = (yield [piece])[0];
    const byPulls = isSizedByPulls(row, last.pullsPerArm);
    const unitWork = byPulls ? last.work / last.replicates : last.rangeWork / last.instances;
    const most = maxReplicates ?? Math.min(ROW_CAP / (instances * unitWork), 1e12);
    const replicates = Math.min(Math.max(replicatesNeeded(row, last, precision), 2 * pass.replicates), most);
    const atLimit = replicates < Math.max(1.5 * pass.replicates, 3) || last.capped > 0;
    if (!pass.pilot && (atLimit || isPreciseOverall(row, last, precision))) return [pass.phase, last];
    pass = { phase: pass.phase + 2, pilot: false, instances, replicates, logRange: byPulls ? 0 : last.logRange };
    piece = summaryPiece(pass, roughInstanceWork(row, 2) + 1e8 / instances + replicates * unitWork + 1e5);
  }
}

function* planOnePass(row: Row, replicates: number): Plan<[phase: number, Summary]> {
  const pass = { phase: 0, pilot: false, instances: instanceCount(row.source), replicates, logRange: 0 };
  const piece = summaryPiece(pass, roughInstanceWork(row, replicates));
  return [pass.phase, (yield [piece])[0]];
}

function* planRow(row: Row): Plan<FinishedRow> {
  const { sizing } = row.experiment;
  if (instanceCount(row.source) === 1) return { result: resultOfOne(row, yield* planOutcome(row, 0, undefined)) };
  const [phase, summary] = yield* 'replicates' in sizing
    ? planOnePass(row, sizing.replicates)
    : planPasses(row, sizing.precision, sizing.maxReplicates);
  return { result: resultOfMany(row, summary), phase };
}

/** Takes the lines of a block of instances for the per-instance table. */
export type KeepLines = (id: string, lines: Result[]) => void;

export const linesId = (phase: number, from: number): string => `lines/${phase}/${from}`;

function* planBlockOfInstances(row: Row, { pass, phase, from, to, unitWork }: Piece, keep: KeepLines): Plan<Summary> {
  const pieces: Piece[] = [];
  for (let i = from; i < to; i++) pieces.push(pieceOf('outcome', pass, i, phase, 0, 1, 1, unitWork));
  const outcomes: Outcome[] = yield pieces;
  const summary = emptySummary();
  for (let i = from; i < to; i++) include(summary, outcomes[i - from], i);
  if (row.experiment.perInstance && !pass?.pilot) {
    keep(
      linesId(phase, from),
      outcomes.map((outcome) => resultOfOne(row, outcome)),
    );
  }
  return summary;
}

function* planHalves<T>(piece: Piece, add: (first: T, second: T) => T): Plan<T> {
  const [first, second] = yield halvesOf(piece);
  return add(first, second);
}

/** How a piece that is not atomic follows from others. Workers, the coordinator and `merge` all run these plans. */
export function planOf(row: Row, piece: Piece, keep: KeepLines): Plan<unknown> {
  if (piece.kind === 'outcome') return planOutcome(row, piece.instance, piece.pass);
  if (piece.kind === 'tally') return planHalves(piece, addTallies);
  if (piece.kind === 'row') return planRow(row);
  return isOneBlock(piece) ? planBlockOfInstances(row, piece, keep) : planHalves(piece, addSummaries);
}
