import { readFileSync } from 'node:fs';

/** Exact values from an independent SciPy program: σ = 1, ε = 0.1, random ties. `null` is a probability of 0. */
export const REFERENCE = readFileSync(new URL('exact.csv', import.meta.url), 'utf8')
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line) => {
    const [family, means, n, regret, failure] = line.split(',');
    const [log10Regret, log10Failure] = [regret, failure].map((cell) => (cell === '' ? null : Number(cell)));
    return { family, means: means.split(' ').map(Number), n: Number(n), log10Regret, log10Failure };
  });
