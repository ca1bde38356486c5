import { logBetaCdf } from '../../src/math/beta.js';
import { logNormalCdf } from '../../src/math/normal.js';

export const normalLaw = (mean = 0, spread = 1) => ({
  logAtMost: (x) => logNormalCdf((x - mean) / spread),
  logAtLeast: (x) => logNormalCdf((mean - x) / spread),
});

export const betaLaw = (a, b) => ({
  logAtMost: (x) => logBetaCdf(a, b, x, 1 - x),
  logAtLeast: (x) => logBetaCdf(b, a, 1 - x, x),
});

/** A generator whose first words are chosen, to reach branches that chance seldom does. The rest come from `random`. */
export function startingWith(random, words) {
  let used = 0;
  const word = () => (used < words.length ? words[used++] : random.word());
  const buffer = new Int32Array(8);
  return {
    word,
    buffer,
    take(count) {
      this.fill(buffer, count);
      return 0;
    },
    uniform: () => random.uniform(),
    fill(batch, count) {
      for (let i = 0; i < count; i++) batch[i] = word();
    },
  };
}
