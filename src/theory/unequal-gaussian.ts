// Gaussian arms with a σ each. A lower mean may win more often, and one arm's law may be a step on another's scale.
import type { Group } from '../experiment/instance.js';
import { greatest, logAdd, logSum, square, total } from '../math/logs.js';
import { logNormalCdf, logNormalDensity } from '../math/normal.js';
import { findPeak, findRoot } from '../math/roots.js';
import { logTrapezoid } from './trapezoid.js';

/** A group's sum, over √n, is normal with this centre and σ. */
interface Bell {
  centre: number;
  sigma: number;
  count: number;
  loss: number;
}

/** What lies this far below an integral, in logarithms, is left out. */
const NEGLIGIBLE = 22;
/** Beyond this many σ a normal law has less than e^(−2·NEGLIGIBLE) of its mass. */
const REACH = 9.5;

const logBelow = ({ centre, sigma }: Bell, x: number): number => logNormalCdf((x - centre) / sigma);
const logDensity = ({ centre, sigma }: Bell, x: number): number =>
  logNormalDensity((x - centre) / sigma) - Math.log(sigma);
const logAllBelow = (bells: Bell[], x: number): number => bells.reduce((sum, b) => sum + b.count * logBelow(b, x), 0);
const reach = (bells: Bell[], sigmas: number): number => greatest(bells.map((b) => b.centre + sigmas * b.sigma));

/**
 * An integral that starts where the product of distribution functions has died away. Each of its steps then lies within
 * a few of its own σ of `from`, so the points may spread out in proportion to their distance from there.
 */
function logIntegral(logF: (x: number) => number, from: number, to: number, bells: Bell[]): number {
  const scale = Math.min(-4 * greatest(bells.map(({ sigma }) => -sigma)), to - from);
  const [step, end] = [1 / 6, Math.log1p((to - from) / scale)];
  const points = Array.from({ length: Math.ceil(end / step) + 1 }, (_, i) => i * step);
  const mapped = (t: number): number => logF(from + scale * Math.expm1(t)) + t + Math.log(scale);
  return logTrapezoid(mapped, points, step, logSum(points.map(mapped)));
}

/** ln P(a given arm of `winner` has the highest sum). The integrand is log-concave, and at most as wide as that arm's law. */
function logWins(winner: Bell, bells: Bell[]): number {
  const own = { ...winner, centre: 0 };
  const rivals = bells.map((b) => ({ ...b, centre: b.centre - winner.centre, count: b.count - +(b === winner) }));
  const logF = (x: number): number => logDensity(own, x) + logAllBelow(rivals, x);
  const peak = findPeak(logF, -own.sigma, reach(rivals, REACH), 0.1);
  const fall = (x: number): number => peak.value - logF(x) - NEGLIGIBLE;
  const from = findRoot((x) => -fall(x), peak.x - REACH * own.sigma, peak.x, 0.5);
  return logIntegral(logF, from, findRoot(fall, peak.x, peak.x + REACH * own.sigma, 0.5), bells);
}

/** Far in a tail each bad arm has a peak of its own. None wins more often than it beats the best arm alone. */
function logDeepLoss(bells: Bell[]): number {
  const bad = bells.filter(({ loss }) => loss > 0);
  const parts = bad.map((bell) => {
    const logWeight = Math.log(bell.count * bell.loss);
    const logBeats = logNormalCdf(bell.centre / Math.sqrt(square(bell.sigma) + square(bells[0].sigma)));
    return { bell, logWeight, most: logWeight + logBeats };
  });
  let logLoss = -Infinity;
  for (const { bell, logWeight, most } of parts.sort((a, b) => b.most - a.most)) {
    if (most + Math.log(bad.length) < logLoss - NEGLIGIBLE) break;
    logLoss = logAdd(logLoss, logWeight + logWins(bell, bells));
  }
  return logLoss;
}

/** ln E[loss] when each arm is pulled n times. */
export function logUnequalLoss(groups: Group[], n: number): number {
  const bells = groups.map(({ reward, count, gap, loss }): Bell => {
    return { centre: -gap * Math.sqrt(n), sigma: Math.sqrt(reward.variance as number), count, loss };
  });
  const bad = bells.filter(({ loss }) => loss > 0);
  const [low, high] = [reach(bells, -REACH), reach(bad, REACH)];
  // One integral over the highest sum serves all arms, if the loss outweighs the two tails that it leaves out.
  const from = findRoot((x) => logAllBelow(bells, x) + 2 * NEGLIGIBLE, low, reach(bells, REACH), 0.5);
  const logF = (x: number): number =>
    logAllBelow(bells, x) + logSum(bad.map((b) => Math.log(b.count * b.loss) + logDensity(b, x) - logBelow(b, x)));
  const logLoss = from < high ? logIntegral(logF, from, high, bells) : -Infinity;
  return logLoss > Math.log(total(bad.map((b) => b.count * b.loss))) - NEGLIGIBLE ? logLoss : logDeepLoss(bells);
}
