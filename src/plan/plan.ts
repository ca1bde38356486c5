import { instanceCount, type Row } from '../experiment/experiment.js';
import { addTallies, mergeSummaries, summarise } from '../metrics/index.js';
import type { Outcome } from '../metrics/metric.js';
import { InstancePlan } from './instance.js';
import { planPasses } from './passes.js';
import {
  type Ask,
  type FinishedRow,
  halvesOf,
  type InstancesPiece,
  type Piece,
  sizeOf,
  type ValueOf,
} from './piece.js';
import { planSearch } from './search.js';
import { INSTANCE_BLOCK } from './tuning.js';

export function planOutcomes(row: Row, ask: Ask, { pass, from, to }: InstancesPiece<'outcomes'>): Outcome[] {
  const plan = new InstancePlan(row, ask, pass);
  const outcomes: Outcome[] = [];
  for (let instance = from; instance < to; instance++) outcomes.push(plan.outcomeOf({ pass: pass.number, instance }));
  return outcomes;
}

function planRow(row: Row, ask: Ask): FinishedRow {
  if (instanceCount(row.source) > 1) return planPasses(row, ask);
  const found = row.source.instances.kind === 'worst' ? planSearch(row, ask) : undefined;
  const sole = new InstancePlan(row, ask).outcomeOf({ pass: 0, instance: 0, means: found?.means });
  return { sole, searched: found?.searched };
}

/** How a piece that is not atomic follows from others. Workers, the coordinator and `merge` all run these plans. */
export function planOf(row: Row, ask: Ask, piece: Piece): ValueOf<Piece> {
  switch (piece.kind) {
    case 'tally':
      return addTallies(...ask(...halvesOf(piece)));
    case 'outcomes':
      return sizeOf(piece) > 1 ? ask(...halvesOf(piece)).flat() : planOutcomes(row, ask, piece);
    case 'summary':
      if (sizeOf(piece) > INSTANCE_BLOCK) return mergeSummaries(...ask(...halvesOf(piece)));
      return summarise(row, ask({ ...piece, kind: 'outcomes' })[0]);
    default:
      return planRow(row, ask);
  }
}
