// The parts that the built-in algorithms are made of. Users import them as 'bestarm/toolkit'.
export { clamp, greatest, square } from '../../math/logs.js';
export type { Algorithm, Bandit, Chance, EqualAllocation, Play, Problem, Setting } from '../algorithm.js';
export { hardness } from './hardness.js';
export { argmax, History } from './history.js';
export { type Leaderboard, leaderboard } from './leaderboard.js';
export { needsBudget, needsEpsilon } from './needs.js';
export { Proportions } from './proportions.js';
export { Survivors } from './survivors.js';
export * from './thresholds.js';
