import { instanceCount, type Row } from '../experiment/experiment.js';
import { isOneBlock, type Piece, ROW } from '../plan/piece.js';
import { mostWork } from '../simulate/cost.js';
import type { Shard } from '../store/ledger-folder.js';

/** Where a piece's first and last replicates lie in a row of fixed replicates, from 0 to 1. */
export function extentOf(row: Row, piece: Piece, replicates: number): [first: number, last: number] {
  const { kind, instance, from, to } = piece;
  const instances = instanceCount(row.source);
  const at = (index: number, replicate: number): number => (index + replicate / replicates) / instances;
  if (kind === 'row') return [0, at(instances - 1, replicates - 1)];
  if (kind === 'summary') return [at(from, 0), at(to - 1, replicates - 1)];
  if (kind === 'outcome') return [at(instance, 0), at(instance, replicates - 1)];
  return [at(instance, from), at(instance, to - 1)];
}

/**
 * How much of a piece is this shard's to compute. It depends on the scenario and the number of shards alone.
 * A large row of fixed replicates is cut into equal slices. Other rows are dealt out whole, each round of the deal
 * starting one shard later, so that no shard gets all the largest budgets.
 */
export function shareOf({ index, count }: Shard, rowIndex: number, row: Row, piece: Piece): 'all' | 'some' | 'none' {
  const { sizing } = row.experiment;
  const firstOwner = (rowIndex + Math.floor(rowIndex / count)) % count;
  if (!('replicates' in sizing) || mostWork(row) < 1e7 * count) return firstOwner === index ? 'all' : 'none';
  if (piece.kind === 'facts') return 'all';
  const slice = (index - firstOwner + count) % count;
  const [first, end] = extentOf(row, piece, sizing.replicates).map((at) => Math.min(Math.floor(at * count), count - 1));
  const last = piece.kind === 'tally' && isOneBlock(piece) ? first : end;
  if (slice < first || slice > last) return 'none';
  return first === last ? 'all' : 'some';
}

/** The most work that a shard, or else the whole run, may spend on a row. */
export function workIn(shard: Shard | undefined, rowIndex: number, row: Row): number {
  if (!shard) return mostWork(row);
  const share = shareOf(shard, rowIndex, row, ROW);
  return share === 'none' ? 0 : mostWork(row) / (share === 'some' ? shard.count : 1);
}
