/**
 * x·ln(x/m) + m − x, the divergence between Poisson means. Close means would cancel, so they take the series of
 * Loader (2000), "Fast and accurate computation of binomial probabilities". `excess` is x − m, where known better.
 */
export function deviance(x: number, m: number, excess = x - m): number {
  if (x === 0) return m;
  const v = excess / (x + m);
  if (!(Math.abs(v) < 0.1)) return x * Math.log(x / m) - excess;
  const w = v * v;
  const odd = 1 / 3 + w * (1 / 5 + w * (1 / 7 + w * (1 / 9 + w * (1 / 11 + w * (1 / 13 + w * (1 / 15))))));
  return v * (excess + 2 * x * w * odd);
}

export const bernoulliDivergence = (p: number, q: number): number =>
  deviance(p, q, p - q) + deviance(1 - p, 1 - q, q - p);
