import { greatest, square, total } from '../../math/logs.js';
import type { Problem } from '../algorithm.js';

export interface Hardness {
  h1: number;
  h2: number;
  /** Turns the log of a bound on the error into one on the simple regret. Those bounds need a unique best arm. */
  logRegret(logError: number): number | undefined;
}

/** H1 and H2 of Audibert, Bubeck and Munos (2010), with gaps in units of 2σ and best arms given the least gap. */
export function hardness({ gaps, sigma }: Problem): Hardness {
  const sorted = Float64Array.from(gaps).sort();
  const least = sorted.find((gap) => gap > 0) ?? 0;
  const terms = sorted.map((gap) => square((2 * sigma) / Math.max(gap, least)));
  return {
    h1: total(terms),
    h2: greatest(terms.map((term, i) => (i + 1) * term)),
    logRegret: (logError) => (sorted[1] > 0 ? Math.log(greatest(gaps)) + logError : undefined),
  };
}
