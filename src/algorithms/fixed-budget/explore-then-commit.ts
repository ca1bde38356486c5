import { type EqualAllocation, needsBudget, type Setting, square } from '../toolkit/index.js';
import { logUniformBound } from './uniform.js';

interface Options {
  m?: number;
}

const pullsPerArm = ({ arms, budget }: Setting, { m }: Options): number =>
  m ?? Math.ceil(square(Math.cbrt(Math.floor(budget / arms))) * (1 - 1e-14));

export const exploreThenCommit: EqualAllocation<Options> = {
  name: 'explore-then-commit',
  goal: 'regret',
  about: 'Pull each arm m times, then stay with the highest mean',
  options: {
    m: { about: 'the pulls of each arm before committing; ⌈⌊T/k⌋^(2/3)⌉ unless given', integer: true, above: 0 },
  },
  refuse: (setting, options) => needsBudget(setting, setting.arms * pullsPerArm(setting, options)),
  pullsPerArm,
  commits: true,
  logBound: (problem, options) => logUniformBound(problem, pullsPerArm(problem, options)),
};
