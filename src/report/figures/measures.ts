import type { Line } from '../tables.js';
import { isWorstGap, log10In, numberIn } from './lines.js';
import type { Stroke } from './style.js';

/** A simulated value with its 95% interval, as logarithms to base 10. A lower limit of 0 is −∞; any other 0 is NaN. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** A line drawn beside the estimates. */
export interface Reference {
  name: string;
  stroke: Stroke;
  /** NaN where it does not apply. `alone` says that the panel holds one curve. */
  log10(line: Line, alone: boolean): number;
}

/** What a figure shows on its value axis. */
export interface Measure {
  name: string;
  title: string;
  /** The most decades that the axis shows evenly. */
  evenSpan: number;
  estimate(line: Line): Estimate;
  references: Reference[];
}

const loss = (line: Line): Estimate => ({
  value: line.errors === '0' ? Number.NaN : numberIn(line.log10_estimate),
  low: line.log10_ci_low ? Number(line.log10_ci_low) : -Infinity,
  high: numberIn(line.log10_ci_high),
});

const EXACT: Reference = { name: 'exact', stroke: 'solid', log10: (line) => numberIn(line.log10_exact) };

/** A vacuous bound far above the data would only squeeze it. */
function usefulBound(line: Line): number {
  const bound = numberIn(line.log10_bound);
  const useless = line.verdict === 'vacuous' && (isWorstGap(line) || !(bound <= numberIn(line.log10_ci_high) + 1));
  return useless ? Number.NaN : bound;
}

export const REGRET: Measure = {
  name: 'regret',
  title: 'Simple regret',
  evenSpan: 30,
  estimate: loss,
  references: [
    EXACT,
    { name: 'bound', stroke: 'dashed', log10: usefulBound },
    {
      name: 'worst-case bound',
      stroke: 'dotted',
      log10: (line, alone) => (alone || isWorstGap(line) ? log10In(line.worst_case_bound) : Number.NaN),
    },
    // A fixed instance falls below the minimax bound, so it belongs only beside the worst gap.
    {
      name: 'minimax lower bound',
      stroke: 'dash-dot',
      log10: (line) => (isWorstGap(line) ? log10In(line.lower_bound) : Number.NaN),
    },
  ],
};

const NOTHING: Estimate = { value: Number.NaN, low: Number.NaN, high: Number.NaN };

export const FAILURE_RATE: Measure = {
  name: 'pac',
  title: 'Failure rate',
  // Compression bends the line y = δ, so it is kept for the deepest falls.
  evenSpan: 100,
  // With no ε-bad arm the rate is 0 for certain, and an upper limit would mislead.
  estimate: (line) => (line.verdict === 'vacuous' && line.errors === '0' ? NOTHING : loss(line)),
  references: [EXACT, { name: 'y = δ', stroke: 'dashed', log10: (line) => log10In(line.delta) }],
};

export const PULLS: Measure = {
  name: 'pulls',
  title: 'Mean pulls',
  evenSpan: Infinity,
  estimate(line) {
    const [mean, margin] = [numberIn(line.pulls), 1.96 * (numberIn(line.pulls_std_error) || 0)];
    return { value: Math.log10(mean), low: Math.log10(Math.max(0, mean - margin)), high: Math.log10(mean + margin) };
  },
  references: [{ name: 'lower bound', stroke: 'dash-dot', log10: (line) => log10In(line.pulls_lower_bound) }],
};
