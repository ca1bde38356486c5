import type { AnyAlgorithm } from './algorithm.js';
import { exploreThenCommit } from './fixed-budget/explore-then-commit.js';
import { sequentialHalving } from './fixed-budget/sequential-halving.js';
import { successiveRejects } from './fixed-budget/successive-rejects.js';
import { ucb } from './fixed-budget/ucb.js';
import { ucbE } from './fixed-budget/ucb-e.js';
import { uniform } from './fixed-budget/uniform.js';
import { ebTc } from './fixed-confidence/eb-tc.js';
import { klLucb } from './fixed-confidence/kl-lucb.js';
import { lilUcb } from './fixed-confidence/lil-ucb.js';
import { lucb } from './fixed-confidence/lucb.js';
import { medianElimination } from './fixed-confidence/median-elimination.js';
import { naive } from './fixed-confidence/naive.js';
import { successiveElimination } from './fixed-confidence/successive-elimination.js';
import { trackAndStop } from './fixed-confidence/track-and-stop.js';

export const algorithms = [
  uniform,
  exploreThenCommit,
  successiveRejects,
  sequentialHalving,
  ucbE,
  ucb,
  naive,
  medianElimination,
  successiveElimination,
  lucb,
  klLucb,
  lilUcb,
  trackAndStop,
  ebTc,
] as AnyAlgorithm[];
