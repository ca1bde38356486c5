import type { Cell } from '../metrics/cells.js';
import type { RowOf } from '../metrics/index.js';
import type { Cells } from '../metrics/metric.js';
import { TEXT_COLUMNS } from '../report/columns.js';

/** The lines of the two tables, as docs/tables.md describes them. An empty cell is `null`. */
export type RegretRow = RowOf<'regret'>;
export type PacRow = RowOf<'pac'>;

export interface InstanceColumns {
  number: number;
  group: string | null;
  means: string;
}

export interface Results {
  regret: RegretRow[];
  pac: PacRow[];
  /** With `per_instance`. */
  regretInstances?: (RegretRow & InstanceColumns)[];
  pacInstances?: (PacRow & InstanceColumns)[];
  /** With `per_arm`. */
  regretArms?: Cells[];
  pacArms?: Cells[];
  /** With `per_replicate`. */
  regretReplicates?: Cells[];
  pacReplicates?: Cells[];
}

/** A value below 1e-308 becomes 0 here; its `log10_` column keeps it. */
export function objectOf(columns: string[], cells: Cell[]): object {
  const row: Record<string, Cell> = {};
  for (let i = 0; i < columns.length; i++) {
    const isNumberAsText = typeof cells[i] === 'string' && cells[i] !== 'worst' && !TEXT_COLUMNS.has(columns[i]);
    row[columns[i]] = isNumberAsText ? Number(cells[i]) : cells[i];
  }
  return row;
}
