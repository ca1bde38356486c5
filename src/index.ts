export type { Algorithm, Bandit, Chance, Play, Problem, Setting } from './algorithms/algorithm.js';
export type { RecommendationRule, SamplingRule, StoppingRule, Threshold } from './algorithms/rules/rule.js';
export type { Progress } from './coordinator/progress.js';
export { InputError, RunError } from './errors.js';
export type { PacRow, RegretRow, Results } from './jobs/rows.js';
export { type RunOptions, run } from './jobs/run.js';
export type { AlgorithmEntry, DataFile, InstanceEntry, Range, Scenario, Sweep } from './scenario/index.js';
export type { Verdict } from './stats/verdict.js';
