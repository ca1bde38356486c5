import { type AnyAlgorithm, isEqualAllocation, type Problem, type Setting } from '../algorithms/algorithm.js';
import type { Row } from '../experiment/experiment.js';
import type { Instance } from '../experiment/instance.js';
import { settingOf, sigmaOf } from '../experiment/setting.js';
import { definitionOf, familyOf } from '../rewards/index.js';
import { fewestPulls, minimaxRegret } from '../theory/lower-bounds.js';

/** What theorems say about one instance. */
export interface Claims {
  logBound: number | undefined;
  /** The least of the algorithm's bounds, which the verdict is about. */
  logJudged: number | undefined;
  proved: boolean;
  worstCase: number | undefined;
  lecture: number | undefined;
  /** On the minimax regret at the worst gap; for PAC, on the mean pulls. */
  lowerBound: number | undefined;
}

/** A row's algorithm, and what is known of it, on instances with a given number of arms. */
export class Theory {
  readonly setting: Setting;
  /** Of equal allocation; 0 for an adaptive algorithm. */
  readonly pullsPerArm: number;
  private readonly problem: Setting & { gaps: readonly number[]; minGap: number };
  private readonly shared: Claims;
  private readonly hasBound: boolean;

  constructor(
    private readonly row: Row,
    private readonly algorithm: AnyAlgorithm,
    arms: number,
  ) {
    const { source, goal, delta } = row;
    const { options, module } = row.algorithm;
    const setting = settingOf(row, arms);
    const { sigma } = familyOf(source.family);
    const sigmaIsRight = sigma !== undefined && (sigmaOf(row) as number) >= sigma;
    const equal = isEqualAllocation(algorithm) ? algorithm : undefined;
    const worstCase = sigma === undefined ? undefined : equal?.worstCase?.(setting);
    const atWorstGap = source.instances.kind === 'one-best' && source.instances.gap === 'worst';
    const covered = goal === 'regret' || (algorithm.proved?.(setting, options) ?? algorithm.bound !== undefined);
    const leansOnSigma = algorithm.needsSigma || options.sigma !== undefined || (goal === 'regret' && !module);

    this.setting = setting;
    this.problem = Object.assign(settingOf(row, arms), { gaps: [], minGap: Number.NaN });
    this.pullsPerArm = equal?.pullsPerArm(setting, options) ?? 0;
    this.hasBound = module !== undefined || sigma !== undefined;
    this.shared = {
      logBound: Math.log(delta),
      logJudged: goal === 'pac' ? Math.log(delta) : Math.log(worstCase?.sharp ?? Infinity),
      proved: Boolean(covered) && (sigmaIsRight || !leansOnSigma),
      worstCase: worstCase?.sharp,
      lecture: worstCase?.lecture,
      lowerBound: atWorstGap && goal === 'regret' ? minimaxRegret(setting, sigma) : undefined,
    };
  }

  /** A user's code gets a copy of the gaps, which it may well sort. */
  problemOn({ gaps, minGap }: Instance): Problem {
    this.problem.minGap = minGap;
    this.problem.gaps = this.row.algorithm.module ? gaps.slice() : gaps;
    return this.problem;
  }

  private logRegretBound(instance: Instance): number | undefined {
    const { algorithm } = this;
    const { options } = this.row.algorithm;
    const problem = this.problemOn(instance);
    const given = algorithm.logBound ? algorithm.logBound(problem, options) : algorithm.bound?.(problem, options);
    if (given === undefined || given === null) return undefined;
    const logBound = algorithm.logBound ? given : Math.log(given);
    if (typeof given === 'number' && !Number.isNaN(logBound)) return logBound;
    throw new Error(`gave the bound ${given}; return a number from 0, or nothing where the theorem does not apply`);
  }

  claimsOn(instance: Instance): Claims {
    const { shared, row } = this;
    if (row.goal === 'pac') {
      const exponentialFamily = definitionOf(row.source.family).offers.includes('conditional');
      return exponentialFamily ? { ...shared, lowerBound: fewestPulls(this.setting, instance) } : shared;
    }
    const logBound = this.hasBound ? this.logRegretBound(instance) : undefined;
    return {
      logBound,
      logJudged: logBound === undefined ? undefined : Math.min(logBound, shared.logJudged as number),
      proved: shared.proved && logBound !== undefined,
      worstCase: shared.worstCase,
      lecture: shared.lecture,
      lowerBound: shared.lowerBound,
    };
  }
}
