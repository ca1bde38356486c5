/**
 * Where an increasing f crosses 0 in [low, high], or the nearer end if it does not. Regula falsi as modified by
 * Anderson and Björck (1973), with bisection while one end's value is infinite or dwarfs the other's.
 */
export function findRoot(f: (x: number) => number, low: number, high: number, tolerance = 1e-13): number {
  let [a, fa] = [low, f(low)];
  if (fa >= 0) return low;
  let [b, fb] = [high, f(high)];
  if (fb <= 0) return high;
  for (let step = 0; step < 200; step++) {
    const secant = b - (fb * (b - a)) / (fb - fa);
    const inside = secant > Math.min(a, b) && secant < Math.max(a, b);
    const x = inside && step % 8 < 7 ? secant : (a + b) / 2;
    const fx = f(x);
    if (Math.abs(fx) <= tolerance || x === a || x === b) return x;
    if (fx > 0 !== fb > 0) {
      a = b;
      fa = fb;
    } else {
      const shrink = 1 - fx / fb;
      fa *= shrink > 0 ? shrink : 0.5;
    }
    b = x;
    fb = fx;
  }
  return b;
}

export interface Peak {
  x: number;
  value: number;
  /** Of the last bracket, over which f stays within `drop` of the peak. */
  width: number;
}

const GOLDEN = 0.3819660112501051;

/** Golden-section search for the peak of a unimodal f, among the integers if `whole`. */
export function findPeak(f: (x: number) => number, low: number, high: number, drop: number, whole = false): Peak {
  const between = (from: number, to: number): number => {
    const step = GOLDEN * (to - from);
    return from + (whole ? Math.sign(step) * Math.ceil(Math.abs(step)) : step);
  };
  const point = (x: number): { x: number; value: number } => ({ x, value: f(x) });
  let [left, best, right] = [point(low), point(between(low, high)), point(high)];
  for (let step = 0; step < 200; step++) {
    if (best.value - Math.min(left.value, right.value) <= drop || (whole && right.x - left.x <= 2)) break;
    const probe = point(between(best.x, best.x - left.x > right.x - best.x ? left.x : right.x));
    const [first, second] = probe.x < best.x ? [probe, best] : [best, probe];
    if (first.value >= second.value) [best, right] = [first, second];
    else [left, best] = [first, second];
  }
  const top = [left, right].reduce((a, b) => (b.value > a.value ? b : a), best);
  return { ...top, width: right.x - left.x };
}
