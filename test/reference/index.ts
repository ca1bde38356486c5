import { readFileSync } from 'node:fs';
import { parseString } from 'fast-csv';
import { parse } from 'yaml';

// write_reference.py writes both tables, without sampling. σ is 1 for Gaussian arms, and ties are broken at random.
const linesOf = (name) =>
  parseString(readFileSync(new URL(name, import.meta.url), 'utf8'), { headers: true }).toArray();

const numberIn = (cell) => (cell === '' ? null : Number(cell));

const shared = (line) => ({
  family: line.family,
  means: line.means.split(' ').map(Number),
  log10Regret: numberIn(line.log10_simple_regret),
});

/** Exact values for `n` pulls of each arm, with ε = 0.1. `null` is a probability of 0. */
export const REFERENCE = (await linesOf('exact.csv')).map((line) => ({
  ...shared(line),
  n: Number(line.pulls_per_arm),
  log10Failure: numberIn(line.log10_failure_rate),
}));

/** Exact values for adaptive algorithms, with ε = 0. `algorithm` is as in a scenario. Either `T` or `delta` is `null`. */
export const adaptive = (await linesOf('adaptive.csv')).map((line) => ({
  ...shared(line),
  algorithm: parse(line.algorithm),
  T: numberIn(line.T),
  delta: numberIn(line.delta),
  log10Error: numberIn(line.log10_error_rate),
}));
