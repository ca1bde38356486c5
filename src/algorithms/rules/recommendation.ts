import { argmax } from '../toolkit/history.js';
import type { RecommendationRule } from './rule.js';

export const highestMean: RecommendationRule = {
  name: 'highest-mean',
  about: 'The arm with the highest mean',
  prepare: (history) => (random) => argmax(history.means, random),
};

export const mostPulled: RecommendationRule = {
  name: 'most-pulled',
  about: 'The arm with the most pulls',
  prepare: (history) => (random) => argmax(history.counts, random),
};
