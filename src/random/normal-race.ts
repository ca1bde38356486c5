import { logNormalCdf } from '../math/normal.js';
import { findRoot } from '../math/roots.js';
import { type Random, wordBatch } from './generator.js';
import { normalTail } from './normal.js';

/** Draws that compete with the leads so far, their `floors`. `contenders` lists those that may be as high. */
export interface Race {
  values: Float64Array;
  floors: Float64Array;
  contenders: Int32Array;
}

// A byte picks one of these cells of equal mass. Only a draw whose cell reaches its floor is placed within the cell.
const CELLS = 256;
const EDGES = new Float64Array(CELLS + 1);
/** For each cell: its edge nearer 0, and the share of its box that is surely under the curve. */
const NEAR = new Float64Array(CELLS);
const SURE = new Float64Array(CELLS);

function tabulate(): void {
  EDGES[0] = -Infinity;
  for (let i = 1; i < CELLS / 2; i++) EDGES[i] = findRoot((z) => logNormalCdf(z) - Math.log(i / CELLS), -3, 0, 1e-15);
  for (let i = 0; i < CELLS / 2; i++) {
    EDGES[CELLS - i] = -EDGES[i];
    NEAR[i] = NEAR[CELLS - 1 - i] = EDGES[i + 1];
    SURE[i] = SURE[CELLS - 1 - i] = Math.exp((EDGES[i + 1] * EDGES[i + 1] - EDGES[i] * EDGES[i]) / 2);
  }
}

/** By rejection from the cell's box. A word's high 24 bits are the place, and its low 8 start the height. */
function within(random: Random, cell: number): number {
  if (cell === 0 || cell === CELLS - 1) return Math.sign(cell - 1) * normalTail(random, -EDGES[1]);
  for (;;) {
    const word = random.word();
    const z = EDGES[cell] + ((word >>> 8) + 0.5) * (1 / 16777216) * (EDGES[cell + 1] - EDGES[cell]);
    if ((word & 255) + 1 <= 256 * SURE[cell]) return z;
    if ((word & 255) + random.uniform() < 256 * Math.exp((NEAR[cell] * NEAR[cell] - z * z) / 2)) return z;
  }
}

const ceilings = new Float64Array(CELLS);

/** Draws `count` normals, and returns the number of contenders. The others lose, and get no value. */
export function raceNormal(
  random: Random,
  { values, floors, contenders }: Race,
  count: number,
  mean: number,
  spread: number,
): number {
  if (EDGES[0] === 0) tabulate();
  for (let cell = 0; cell < CELLS; cell++) ceilings[cell] = mean + spread * EDGES[cell + 1];
  const words = wordBatch(random, (count + 3) >> 2);
  let found = 0;
  for (let i = 0; i < count; i += 4) {
    const word = words[i >> 2];
    contenders[found] = i;
    found += +(ceilings[word & 255] >= floors[i]);
    contenders[found] = i + 1;
    found += +(ceilings[(word >> 8) & 255] >= floors[i + 1]);
    contenders[found] = i + 2;
    found += +(ceilings[(word >> 16) & 255] >= floors[i + 2]);
    contenders[found] = i + 3;
    found += +(ceilings[word >>> 24] >= floors[i + 3]);
  }
  while (found > 0 && contenders[found - 1] >= count) found--;
  for (let j = 0; j < found; j++) {
    const i = contenders[j];
    values[i] = mean + spread * within(random, (words[i >> 2] >> ((i & 3) << 3)) & 255);
  }
  return found;
}
