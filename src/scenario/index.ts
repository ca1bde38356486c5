export { loadScenario } from './load.js';
export { type Resolved, resolveScenario } from './resolve.js';
export type { AlgorithmEntry, DataFile, InstanceEntry, Range, Scenario, Sweep } from './types.js';
