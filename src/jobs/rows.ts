import type { Cell } from '../plan/result.js';
import { TEXT_COLUMNS } from '../report/columns.js';
import type { Verdict } from '../stats/verdict.js';

/** The columns of both tables, as docs/tables.md describes them. An empty cell is `null`. */
interface SharedColumns {
  instance: string;
  algorithm: string;
  family: string;
  k: number | null;
  instances: number;
  gap: number | 'worst' | null;
  min_gap: number | null;
  pulls_per_arm: number | null;
  pulls: number;
  method: string;
  replicates: number;
  errors: number;
  std_error: number;
  ci_low: number;
  ci_high: number;
  simulation_error: number;
  converged: boolean | null;
  exact: number | null;
  bound: number | null;
  proved: boolean;
  verdict: Verdict;
  violations: number;
  undecided: number;
  max_ratio: number | null;
  worst_instance: string | null;
  log10_estimate: number | null;
  log10_ci_low: number | null;
  log10_ci_high: number | null;
  log10_exact: number | null;
  log10_bound: number | null;
}

export interface RegretRow extends SharedColumns {
  T: number;
  simple_regret: number;
  error_rate: number;
  cumulative_regret: number;
  worst_case_bound: number | null;
  lecture_bound: number | null;
  lower_bound: number | null;
}

export interface PacRow extends SharedColumns {
  epsilon: number;
  delta: number;
  failure_rate: number;
  bad_arms: number;
  pulls_std_error: number;
  pulls_lower_bound: number | null;
  capped: number;
}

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
