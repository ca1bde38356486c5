import { type Experiment, type Row, rowAt, rowCount } from '../experiment/experiment.js';
import { type Piece, workOf } from '../plan/piece.js';
import { mostWork } from '../simulate/cost.js';
import type { Shard } from '../store/ledger-folder.js';
import { extentOf, workIn } from './shares.js';

export interface Progress {
  /** The rows finished, and all of them. For a shard, those that it has a part in. */
  rows: number;
  totalRows: number;
  /** The estimated share of the work that is done, from 0 to 1, and how much of that earlier runs did. */
  fraction: number;
  reusedFraction: number;
}

/** Estimates how far a run has come, from the most work that each row may take. */
export class Meter {
  readonly totalWork: number = 0;
  private readonly totalRows: number = 0;
  private rows = 0;
  private work = 0;
  private reusedWork = 0;
  private readonly counted = new Map<number, number>();

  constructor(
    experiment: Experiment,
    private readonly shard?: Shard,
  ) {
    for (let index = 0, rows = rowCount(experiment); index < rows; index++) {
      const work = workIn(this.shard, index, rowAt(experiment, index));
      this.totalWork += work;
      this.totalRows += +(work > 0);
    }
  }

  private add(work: number, reused: boolean): void {
    this.work += work;
    if (reused) this.reusedWork += work;
  }

  countPiece(index: number, row: Row, piece: Piece, reused: boolean): void {
    const { sizing } = row.experiment;
    const [first, last] = 'replicates' in sizing ? extentOf(row, piece, sizing.replicates) : [0, 0];
    const work = last > first ? (last - first) * mostWork(row) : workOf(piece);
    const before = this.counted.get(index) ?? 0;
    const after = Math.min(before + work, workIn(this.shard, index, row));
    this.counted.set(index, after);
    this.add(after - before, reused);
  }

  countRow(index: number, row: Row, reused: boolean): void {
    const work = workIn(this.shard, index, row);
    this.rows += +(work > 0);
    this.add(work - (this.counted.get(index) ?? 0), reused);
    this.counted.delete(index);
  }

  get progress(): Progress {
    const { rows, totalRows, totalWork } = this;
    const fraction = rows === totalRows ? 1 : Math.min(this.work / totalWork, 1);
    return { rows, totalRows, fraction, reusedFraction: this.reusedWork / totalWork || 0 };
  }
}
