import { gaussian } from '../../rewards/gaussian.js';
import type { Setting } from '../algorithm.js';

/** The setting of an algorithm that takes the rewards for Gaussian ones, with its own σ. */
export function assumingGaussian(setting: Setting): Setting {
  const { divergence, variance, posterior, low, high } = gaussian.create({ sigma: setting.sigma });
  return amended(setting, { family: gaussian.name, divergence, variance, posterior, low, high });
}

/** A copy with some changes. Members that refuse to be read stay so. */
export const amended = (setting: Setting, changes: Partial<Setting>): Setting =>
  Object.defineProperties({} as Setting, {
    ...Object.getOwnPropertyDescriptors(setting),
    ...Object.getOwnPropertyDescriptors(changes),
  });
