import type { Setting } from '../algorithms/algorithm.js';
import { assumingGaussian } from '../algorithms/toolkit/model.js';
import { familyOf } from '../rewards/index.js';
import type { Row } from './experiment.js';

export const sigmaOf = (row: Row): number | undefined =>
  row.algorithm.options.sigma ?? familyOf(row.source.family).sigma;

export const missingSigma = ({ source, algorithm }: Row): string =>
  `${algorithm.name} needs σ, and ${source.family.name} rewards are not sub-Gaussian; give the algorithm a sigma option`;

/** The setting with the family's own σ, whatever the algorithm assumes. */
export const trueSettingOf = (row: Row, arms: number): Setting =>
  settingOf({ ...row, algorithm: { ...row.algorithm, options: {} } }, arms);

/** What the row's algorithm is told about an instance with this many arms. */
export function settingOf(row: Row, arms: number): Setting {
  const { budgetPerArm, epsilon, delta } = row;
  const budget = budgetPerArm ? budgetPerArm * arms : row.budget;
  const { divergence, variance, posterior, low, high } = familyOf(row.source.family);
  const sigma = sigmaOf(row);
  const family = row.source.family.name;
  const setting = {
    arms,
    sigma,
    budget,
    epsilon,
    delta,
    family,
    divergence,
    variance,
    posterior,
    low,
    high,
  } as Setting;
  if (family === 'gaussian' && row.algorithm.options.sigma) return assumingGaussian(setting);
  if (sigma !== undefined) return setting;
  return Object.defineProperty(setting, 'sigma', {
    enumerable: false,
    get() {
      throw new Error(missingSigma(row));
    },
  });
}
