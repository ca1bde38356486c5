import type { Setting } from '../algorithm.js';

export const needsBudget = ({ arms, budget }: Setting, least: number): string | undefined =>
  budget >= least ? undefined : `T = ${budget} is too small for ${arms} arms; use a budget of at least ${least}`;

export const needsEpsilon = ({ epsilon }: Setting): string | undefined =>
  epsilon > 0 ? undefined : 'ε = 0 would take infinitely many pulls; use ε above 0, or an algorithm such as lucb';

export const needsConfidence = ({ delta }: Setting): string | undefined =>
  delta > 0 ? undefined : 'its confidence limits need a δ, which only pac has; use a rule such as ucb or top-two';
