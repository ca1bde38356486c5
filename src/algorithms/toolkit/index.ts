// The parts that the built-in algorithms are made of. Users import them as 'bestarm/toolkit'.
export { clamp, greatest, square } from '../../math/logs.js';
export { beta, gamma } from '../../random/gamma.js';
export { normal } from '../../random/normal.js';
export type { Algorithm, AnyOptions, Bandit, Chance, EqualAllocation, Play, Problem, Setting } from '../algorithm.js';
export { rules } from '../rules/index.js';
export type { RecommendationRule, SamplingRule, StoppingRule, Threshold } from '../rules/rule.js';
export * from '../rules/thresholds.js';
export { Costs, lowerLimit, upperLimit } from './divergence.js';
export { hardness } from './hardness.js';
export { argmax, History } from './history.js';
export { type Leaderboard, leaderboard } from './leaderboard.js';
export { needsBudget, needsEpsilon } from './needs.js';
export { Proportions } from './proportions.js';
export { Survivors } from './survivors.js';
export { Tabled } from './tabled.js';
