import { deviance } from './divergence.js';
import { logComplement } from './logs.js';
import { LOG_ROOT_TWO_PI } from './normal.js';
import { findRoot } from './roots.js';

/**
 * Poisson(λ) is Binomial(N, λ/N) to within λ/N, and Gamma(a) is N·Beta(a, N) as closely. With this N the difference
 * is far below rounding, so the binomial's routines serve all four laws.
 */
export const COUNTLESS = 1e40;

/** ln x! less Stirling's approximation to it. */
function stirlingError(x: number): number {
  if (x < 16) return (x | 0) === x ? SMALL_STIRLING_ERRORS[x] : steppedDown(x);
  const w = 1 / (x * x);
  return (1 / 12 - w * (1 / 360 - w * (1 / 1260 - w * (1 / 1680 - w / 1188)))) / x;
}

/** The series needs a large x, so x! is taken as (x + 16)! over the factors between them. */
function steppedDown(x: number): number {
  const far = x + 16;
  let ratio = 1;
  for (let i = 1; i <= 16; i++) ratio *= far / (x + i);
  return stirlingError(far) + Math.log(ratio) + (x + 0.5) * Math.log(far / x) - 16;
}

const SMALL_STIRLING_ERRORS = Float64Array.from({ length: 16 }, (_, x) => steppedDown(x));

const logOf = (p: number, complement: number): number => (p < 0.5 ? Math.log(p) : Math.log1p(-complement));

/** ln of (a + b choose a)·pᵃ·qᵇ with q = 1 − p, for real a and b. Loader (2000): no log-gammas are subtracted. */
export function logBinomialTerm(a: number, b: number, p: number, q: number): number {
  if (a === 0) return b * logOf(q, p);
  if (b === 0) return a * logOf(p, q);
  const n = a + b;
  const excess = a * q - b * p;
  const stirling = stirlingError(n) - stirlingError(a) - stirlingError(b) + 0.5 * Math.log(n / (a * b));
  return stirling - LOG_ROOT_TWO_PI - deviance(a, n * p, excess) - deviance(b, n * q, -excess);
}

/**
 * ln P(Beta(a, b) ≤ x) with y = 1 − x. The continued fraction of DiDonato and Morris (1992), which does not cancel
 * when a or b is huge, evaluated by Lentz's method.
 */
export function logBetaCdf(a: number, b: number, x: number, y: number): number {
  if (x <= 0) return -Infinity;
  if (y <= 0) return 0;
  const belowMean = a * y - b * x;
  if (belowMean < 0) return logComplement(logBetaCdf(b, a, y, x));
  let fraction = (a * (belowMean + 1)) / (a + 1);
  let c = fraction;
  let d = 0;
  for (let m = 1; m < 1e6; m++) {
    const inverse = 1 / (a + 2 * m - 1);
    const shared = m * (b - m) * x * inverse;
    const numerator = shared * (a + m - 1) * (a + b + m - 1) * x * inverse;
    const denominator = m + shared + ((a + m) * (belowMean + 1 + m * (1 + y))) / (a + 2 * m + 1);
    d = 1 / (denominator + numerator * d);
    c = denominator + numerator / c;
    fraction *= c * d;
    if (Math.abs(c * d - 1) < 1e-14) break;
  }
  return logBinomialTerm(a, b, x, y) + Math.log((a * b) / (a + b) / fraction);
}

/** The x with P(Beta(a, b) ≤ x) = level. */
export function betaQuantile(a: number, b: number, level: number): number {
  if (a === 1) return -Math.expm1(Math.log1p(-level) / b);
  if (b === 1) return Math.exp(Math.log(level) / a);
  const logistic = (t: number): number => 1 / (1 + Math.exp(-t));
  // On the logit scale the log of either tail is nearly a parabola, so its square root is nearly a line.
  const side = level < 0.5 ? 1 : -1;
  const [near, far] = level < 0.5 ? [a, b] : [b, a];
  const target = Math.sqrt(-Math.log(Math.min(level, 1 - level)));
  const miss = (t: number): number => target - Math.sqrt(-logBetaCdf(near, far, logistic(t), logistic(-t)));
  const [centre, spread] = [Math.log(near / far), Math.sqrt(1 / a + 1 / b)];
  let [low, high] = [centre - 3 * spread, centre - spread];
  if (Math.min(a, b) < 10) [low, high] = [Math.max(low - 8 / near, -700), Math.min(centre + spread, 700)];
  // That bracket suits a 95% interval. Other levels may have to widen it.
  for (;;) {
    const t = findRoot(miss, low, high, 1e-11 + (1e-15 * (1 + Math.abs(centre))) / spread);
    if (t === low && low > -700) low -= 2 * (high - low);
    else if (t === high && high < 700) high += 2 * (high - low);
    else return logistic(side * t);
  }
}
