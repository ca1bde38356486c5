export type { Algorithm, Bandit, Chance, Play, Problem, Setting } from './algorithms/algorithm.js';
export { InputError, RunError } from './errors.js';
export type { PacRow, RegretRow, Results } from './library/rows.js';
export { type RunOptions, run } from './library/run.js';
export type { Progress } from './run/progress.js';
export type { AlgorithmEntry, DataFile, InstanceEntry, Range, Scenario, Sweep } from './scenario/index.js';
export type { Verdict } from './stats/verdict.js';
