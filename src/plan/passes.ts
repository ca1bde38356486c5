import { instanceCount, mostArms, type Row } from '../experiment/experiment.js';
import { addedCount } from '../experiment/law.js';
import { square } from '../math/logs.js';
import { type Average, asReplicates, widen } from '../metrics/average.js';
import { measureOf } from '../metrics/estimate.js';
import { mergeSummaries } from '../metrics/index.js';
import type { Summary } from '../metrics/metric.js';
import { isPrecise, Z95 } from '../stats/interval.js';
import { logHardestLoss } from '../theory/unseen.js';
import { isSizedByPulls } from './judge.js';
import type { Ask, FinishedRow, Pass } from './piece.js';
import { PILOT, ROW_CAP } from './tuning.js';

/** The user's instances, and those added to them. */
type Visited = [own: Summary, added: Summary | undefined];

export const together = (own: Summary, added?: Summary): Summary => (added ? mergeSummaries(own, added) : own);

const averageIn = (row: Row, summary: Summary): Average => summary[measureOf(row)] as Average;

/** An average that rests on fewer instances than this may lack those that matter most. */
const FEWEST_DECISIVE = 10;

const isWellSpread = ({ value, valueSquares }: Average): boolean => square(value) > FEWEST_DECISIVE * valueSquares;

function visit(row: Row, ask: Ask, pass: Pass, most = Infinity): Visited {
  const [own, added] = [instanceCount(row.source), addedCount(row)];
  return ask(
    { kind: 'summary', pass, from: 0, to: Math.min(own, most) },
    added > 0 ? { kind: 'summary', pass, from: own, to: own + Math.min(added, most) } : undefined,
  ) as Visited;
}

/** Whether the simulation's own error is small enough, whatever the instances add to it. */
function isPreciseOverall(row: Row, [own, added]: Visited, precision: number): boolean {
  if (isSizedByPulls(row) && row.experiment.method !== 'learned') {
    return own.effort.capped === 0 && Z95 * Math.sqrt(own.pulls.variance) <= precision * own.pulls.mean;
  }
  const all = together(own, added);
  const average = averageIn(row, all);
  return average.range === 0 || isPrecise(asReplicates(average, all.instances.count).sample, precision);
}

/** The replicates that the instance with the widest range needs, and the work of one for it with its like for the rest. */
function demandOf(
  row: Row,
  [own, added]: Visited,
  precision: number,
): [replicates: number, work: number, logRange: number] {
  const margin = 1.3 * square(Z95 / precision);
  const scale = instanceCount(row.source) / own.instances.count;
  if (isSizedByPulls(row)) {
    const work = (instanceCount(row.source) * own.effort.work) / own.effort.replicates;
    return [(margin * own.pulls.spread) / square(own.pulls.mean) / scale, work, 0];
  }
  const { logRange } = averageIn(row, together(own, added));
  const overAll = (field: keyof Average): number => {
    const of = (summary: Summary): number => widen({ ...averageIn(row, summary) }, logRange)[field];
    return scale * of(own) + (added ? (addedCount(row) / added.instances.count) * of(added) : 0);
  };
  const value = overAll('value');
  const replicates = value > 0 ? (margin * overAll('spread')) / square(value) + 4 / (precision * value) : Infinity;
  return [logRange === -Infinity ? 0 : replicates, overAll('rangeWork'), logRange];
}

/** A pilot sizes a pass over all instances. Should that fall short, it sizes another. */
function visitUntilPrecise(row: Row, ask: Ask, precision: number, maxReplicates?: number): [Pass, Visited] {
  let pass: Pass = { number: 1, pilot: true, replicates: 0, logRange: 0 };
  let last = visit(row, ask, pass, row.algorithm.equal ? PILOT.equal : PILOT.adaptive);
  for (;;) {
    const [wanted, work, logRange] = demandOf(row, last, precision);
    const most = maxReplicates ?? Math.min(ROW_CAP / work, 1e12);
    const replicates = Math.min(Math.max(wanted, 2 * pass.replicates), most);
    const atLimit = replicates < Math.max(2 * pass.replicates, 3) || last[0].effort.capped > 0;
    if (!pass.pilot && (atLimit || isPreciseOverall(row, last, precision))) return [pass, last];
    pass = { number: pass.number + 1, pilot: false, replicates, logRange };
    last = visit(row, ask, pass);
  }
}

/** A row of many instances. */
export function planPasses(row: Row, ask: Ask): FinishedRow {
  const { sizing, method } = row.experiment;
  const only: Pass = { number: 1, pilot: false, replicates: 0, logRange: 0 };
  const [pass, visited]: [Pass, Visited] =
    'replicates' in sizing || method === 'learned'
      ? [only, visit(row, ask, only)]
      : visitUntilPrecise(row, ask, sizing.precision, sizing.maxReplicates);
  const [own, added] = visited;
  const average = averageIn(row, together(own, added));
  const isSound = !added || average.range === 0 || isWellSpread(average);
  const precision = 'precision' in sizing && (method === 'learned' ? sizing.learnedPrecision : sizing.precision);
  const converged = precision ? isSound && isPreciseOverall(row, visited, precision) : undefined;
  if (row.source.instances.kind !== 'random' || (added && isWellSpread(average)))
    return { own, added, pass, converged };
  // Nothing limits what an adaptive PAC algorithm does on an instance that was not tried.
  const pullsPerArm = own.pulls.perArm / own.instances.count || row.budget / mostArms(row.source);
  return { own, added, pass, converged, logUnseen: isSizedByPulls(row) ? 0 : logHardestLoss(row, pullsPerArm) };
}
