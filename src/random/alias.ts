import { total } from '../math/logs.js';
import { type Random, wordBatch } from './generator.js';

/**
 * Walker's alias method, built as in Vose (1991), for the integers from `first` on. One word picks a column and
 * meets the leading bits of its threshold. Only when they are equal are more bits drawn, so nothing is quantised.
 */
export class AliasTable {
  private readonly first: number;
  private readonly bits: number;
  /** For each column: the leading bits of its threshold, then the distance to its alias. */
  private readonly cells: Int32Array;
  private readonly thresholds: number[];

  constructor(weights: readonly number[], first = 0) {
    this.first = first;
    this.bits = Math.max(2, 32 - Math.clz32(weights.length - 1));
    const size = 1 << this.bits;
    const scale = size / total(weights);
    const shares = new Array<number>(size).fill(0);
    const [small, large]: number[][] = [[], []];
    for (let i = 0; i < size; i++) {
      if (i < weights.length) shares[i] = weights[i] * scale;
      (shares[i] < 1 ? small : large).push(i);
    }
    this.cells = new Int32Array(2 * size);
    this.thresholds = shares;
    while (small.length > 0 && large.length > 0) {
      const [column, donor] = [small.pop() as number, large[large.length - 1]];
      this.cells[2 * column + 1] = donor - column;
      shares[donor] -= 1 - shares[column];
      if (shares[donor] < 1) small.push(large.pop() as number);
    }
    const steps = 1 << (32 - this.bits);
    for (let i = 0; i < size; i++) {
      shares[i] = Math.min(shares[i], 1) * steps;
      this.cells[2 * i] = shares[i];
    }
  }

  private lookUp(random: Random, word: number, cells: Int32Array, bits: number): number {
    const column = word & ((1 << bits) - 1);
    let margin = cells[2 * column] - (word >>> bits);
    if (margin === 0 && random.uniform() >= this.thresholds[column] % 1) margin = -1;
    return column + (cells[2 * column + 1] & (margin >> 31));
  }

  draw(random: Random): number {
    return this.first + this.lookUp(random, random.word(), this.cells, this.bits);
  }

  fill(random: Random, values: Float64Array, count: number, at = 0): void {
    const { first, cells, bits } = this;
    const words = wordBatch(random, count);
    for (let i = 0; i < count; i++) values[at + i] = first + this.lookUp(random, words[i], cells, bits);
  }
}
