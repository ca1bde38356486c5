import type { Line } from '../tables.js';
import { formatNumber } from './format.js';
import { distinct, isWorstGap, numberIn } from './lines.js';

/** A setting that a scenario can sweep. It becomes the x axis, the colour of a curve, or the subtitle of a panel. */
export interface Dimension {
  symbol: string;
  title: string;
  /** Equal for the rows that share a setting. */
  key(line: Line): string;
  position(line: Line): number;
}

const column = (name: string, symbol: string, title: string): Dimension => ({
  symbol,
  title,
  key: (line) => line[name],
  position: (line) => numberIn(line[name]),
});

const BUDGET = column('T', 'T', 'Budget T');
const DELTA = column('delta', 'δ', 'Allowed failure rate δ');
const EPSILON = column('epsilon', 'ε', 'Tolerance ε');
export const ARMS = column('k', 'k', 'Arms k');
/** The worst gap moves with T, yet it is one setting. */
export const GAP: Dimension = { ...column('min_gap', 'Δ', 'Gap Δ'), key: (line) => line.gap || line.min_gap };
export const ARM = column('arm', 'arm', 'Arm');

const perArm = (line: Line): number => numberIn(line.budget_per_arm) || numberIn(line.T) / numberIn(line.k);
/** Under `budgets_per_arm`, T moves with k, and the setting is their ratio. */
const BUDGET_PER_ARM: Dimension = {
  symbol: 'T/k',
  title: 'Budget per arm T/k',
  key: (line) => String(perArm(line) || ''),
  position: perArm,
};

export const countValues = (lines: Line[], { key }: Dimension): number => distinct(lines, key).length;

/** The settings of these rows, the usual x axis first. */
export function dimensionsOf(lines: Line[]): Dimension[] {
  if ('delta' in lines[0]) return [DELTA, EPSILON, ARMS, GAP];
  const simpler = lines.every(BUDGET_PER_ARM.key) && countValues(lines, BUDGET_PER_ARM) < countValues(lines, BUDGET);
  return [simpler || !lines.every(BUDGET.key) ? BUDGET_PER_ARM : BUDGET, ARMS, GAP];
}

/** Such as `k = 10`. */
export function describeSetting(dimension: Dimension, line: Line): string {
  if (dimension === GAP && isWorstGap(line)) return 'worst gap';
  const key = dimension.key(line);
  return `${dimension.symbol} = ${numberIn(key) >= 0 ? formatNumber(Number(key)) : key}`;
}
