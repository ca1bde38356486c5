import { logSum } from '../math/logs.js';
import { Random } from '../random/generator.js';

/** All orders of this many arms are tried. Of more, about as many are drawn. */
const FULLY_TRIED = 6;
const ORDERS_DRAWN = 720;

const rotated = (gaps: number[], by: number): number[] => [...gaps.slice(by), ...gaps.slice(0, by)];

const allOrders = (gaps: number[]): number[][] =>
  gaps.length < 2 ? [gaps] : gaps.flatMap((gap, i) => allOrders(gaps.toSpliced(i, 1)).map((rest) => [gap, ...rest]));

/** Rotations of random orders, so that each arm stands in each place equally often. */
function* someOrders(gaps: number[]): Iterable<number[]> {
  const random = new Random().seek(new Int32Array(4).fill(1), 0, 0, 0);
  const stride = Math.ceil(gaps.length / (8 * ORDERS_DRAWN));
  for (let drawn = 0; drawn < ORDERS_DRAWN; drawn += gaps.length) {
    const order = new Int32Array(gaps.length);
    random.shuffle(order);
    const shuffled = Array.from(order, (arm) => gaps[arm]);
    for (let by = 0; by < gaps.length; by += stride) yield rotated(shuffled, by);
  }
}

/** An algorithm sees the arms in a random order, so a bound that depends on the order counts with its mean over them. */
export function overOrders(gaps: number[], logBoundOn: (gaps: number[]) => number | undefined): number | undefined {
  const rising = gaps.toSorted((a, b) => a - b);
  const [first, ...others] = [gaps.slice(), rising.toReversed(), rotated(rising, 1), rising].map(logBoundOn);
  const isSame = (other?: number): boolean => other === first || Math.abs(Number(other) - Number(first)) < 1e-9;
  if (others.every(isSame)) return first;
  const logBounds = Array.from(gaps.length <= FULLY_TRIED ? allOrders(gaps) : someOrders(gaps), logBoundOn);
  return logBounds.includes(undefined) ? undefined : logSum(logBounds as number[]) - Math.log(logBounds.length);
}
