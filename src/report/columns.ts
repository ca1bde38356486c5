import type { Goal, Row } from '../experiment/experiment.js';
import { type Cell, RESULT_FIELDS, type Result, type ResultField } from '../plan/result.js';

const words = (list: string): string[] => list.trim().split(/\s+/);

const SHARED = `
  family k instances gap min_gap method replicates errors converged proved violations undecided max_ratio worst_instance
  simulation_error log10_estimate log10_ci_low log10_ci_high log10_exact log10_bound`;

/** The columns that a reader wants first come first. docs/tables.md explains each. */
const COLUMNS: Record<Goal, string[]> = {
  regret: words(`
    instance algorithm T simple_regret ci_low ci_high exact bound verdict std_error error_rate cumulative_regret
    worst_case_bound lecture_bound lower_bound pulls_per_arm pulls ${SHARED}`),
  pac: words(`
    instance algorithm epsilon delta failure_rate ci_low ci_high exact verdict pulls pulls_std_error pulls_lower_bound
    pulls_per_arm capped std_error bound bad_arms ${SHARED}`),
};

const RENAMED: Record<string, ResultField> = {
  simple_regret: 'estimate',
  failure_rate: 'estimate',
  pulls_lower_bound: 'lower_bound',
};

export const TEXT_COLUMNS = new Set(words('instance algorithm family group worst_instance method verdict means'));

const POSITIONS = new Map<string, number>(RESULT_FIELDS.map((field, position) => [field, position]));

export const fieldOf = (result: Result, field: ResultField): Cell => result[POSITIONS.get(field) as number] ?? null;

const labelOf = ({ source: { instances } }: Row, instance: number): string | undefined =>
  instances.kind === 'listed' ? instances.labels?.[instance] : undefined;

type Reader = (row: Row, result: Result, instance: number, instances: number) => Cell;

/** The cells that come from the scenario. They are not stored, so renaming an entry recomputes nothing. */
const FROM_ROW: Record<string, Reader> = {
  instance: (row) => row.source.name,
  algorithm: (row) => row.algorithm.label,
  family: (row) => row.source.family.name,
  T: (row) => row.budget,
  epsilon: (row) => row.epsilon,
  delta: (row) => row.delta,
  instances: (_row, _result, _instance, instances) => instances,
  gap: ({ source: { instances } }) => (instances.kind === 'one-best' ? instances.gap : null),
  number: (_row, _result, instance) => instance + 1,
  group: (row, _result, instance) => labelOf(row, instance) ?? null,
  partial: () => true,
  worst_instance(row, result) {
    const worst = fieldOf(result, 'worst_instance') as number | null;
    return worst === null ? null : (labelOf(row, worst) ?? String(worst + 1));
  },
};

/** The columns of one table, and how to fill them. */
export class Layout {
  readonly columns: string[];
  private readonly readers: Reader[];

  constructor(goal: Goal, { perInstance = false, partial = false } = {}) {
    const [instance, ...rest] = COLUMNS[goal];
    this.columns = perInstance ? [instance, 'number', 'group', ...rest, 'means'] : [instance, ...rest];
    if (partial) this.columns.push('partial');
    this.readers = this.columns.map((column) => {
      const position = POSITIONS.get(RENAMED[column] ?? column) as number;
      return FROM_ROW[column] ?? ((_row, result) => result[position] ?? null);
    });
  }

  /** `instances` is how many the line covers; `instance` is which, on a line of a per-instance table. */
  cellsOf(row: Row, result: Result, instances: number, instance = 0): Cell[] {
    return this.readers.map((read) => read(row, result, instance, instances));
  }
}
