import * as z from 'zod/mini';
import {
  anyNumber,
  between0And1,
  choice,
  defaulted,
  type Field,
  flag,
  list,
  mapping,
  number,
  oneOrMany,
  optional,
  positive,
  range,
  required,
  sweep,
  text,
  whole,
} from './fields.js';
import { LIMITS } from './limits.js';

export const DEFAULT_FAMILY = 'bernoulli';

const armCount = whole(2, LIMITS.arms);
const columns = oneOrMany(text);
const minimize = optional(flag, 'Lower scores are better.');
const repeatedMean = mapping({
  mean: required(anyNumber, 'The mean of these arms.'),
  times: required(whole(1, LIMITS.arms), 'How many arms have it.'),
});
const probabilityRule = 'from 0 to 1.';

/** The keys of an entry of `instances`, apart from its family and that family's options. */
export const instanceFields = {
  name: optional(text, "What the instance column shows. Default: the family's name."),
  means: optional(
    z.union([list(z.union([anyNumber, repeatedMean])), range(anyNumber, LIMITS.arms)]),
    "The arms' means: a list or a range.",
  ),
  random: optional(
    mapping({
      instances: required(whole(1, LIMITS.instances), 'How many instances.'),
      arms: required(armCount, 'The arms of each.'),
      low: defaulted(anyNumber, 0, 'The least mean.'),
      high: defaulted(anyNumber, 1, 'The greatest mean.'),
    }),
    'Many instances, each mean uniform on [low, high].',
  ),
  one_best: optional(
    mapping({
      arms: required(sweep(armCount), 'How many arms: a number, a list or a range.'),
      gap: required(sweep(positive, 'worst'), "The best arm's lead: a number, a list, a range or worst."),
      best: optional(anyNumber, "The best arm's mean. Without it, Bernoulli means are centred on 1/2."),
    }),
    'One best arm and the rest equal, with rows for each number of arms and each gap.',
  ),
  file: optional(
    mapping({
      path: required(text, 'A CSV file, relative to the scenario file.'),
      mean: optional(columns, 'The column of means. A list makes one instance per column.'),
      successes: optional(columns, 'The column of successes, or several to add up.'),
      trials: optional(text, 'The column of trials.'),
      counts: optional(
        z.record(z.string(), anyNumber, 'a mapping from columns to rewards, such as { bad: 0, good: 1 }.'),
        'For categorical: each column of counts, with the reward that it counts.',
      ),
      arm: optional(text, "For categorical: the column that names each observation's arm."),
      reward: optional(text, 'For categorical: the column of observations to resample.'),
      group: optional(text, 'Makes one instance per value of this column.'),
      decimal: optional(
        z.enum(['.', ','], '"." or ",", in quotes.'),
        'The decimal mark, where the file does not show it.',
      ),
      verbatim: optional(flag, 'Takes every row as data, even one called Total, and labels such as Aa and AA as two.'),
      minimize,
    }),
    'Arms from a data file.',
  ),
  values: optional(list(anyNumber), 'For categorical: the possible rewards.'),
  probabilities: optional(
    list(list(number(z.gte(0, probabilityRule), z.lte(1, probabilityRule)))),
    'For categorical: a list per arm, with the probability of each value.',
  ),
  minimize,
};

/** The keys that every algorithm takes. */
export const algorithmFields = {
  label: optional(text, 'What the algorithm column shows.'),
  sigma: optional(positive, "The sub-Gaussian scale that the algorithm assumes. Default: the family's."),
};

export const moduleField = required(
  text,
  'Your own algorithm: a .ts, .js or .mjs file, relative to the scenario file.',
);

/**
 * The whole scenario. Which options an entry takes depends on its family or algorithm: an editor is told all the
 * combinations, whereas a run checks them afterwards, once it has loaded the users' modules.
 */
export function scenarioSchema(instance: Field, algorithm: { regret: Field; pac: Field }): Field {
  const budgets = sweep(whole(1));
  const replicates = whole(1, LIMITS.replicates);
  return mapping({
    $schema: optional(text, 'Where an editor finds this schema.'),
    seed: defaulted(z.union([text, z.number()]), '2027', 'A number or text that decides every random draw.'),
    instances: required(list(instance), 'The bandit problems.'),
    regret: optional(
      mapping({
        algorithms: defaulted(oneOrMany(algorithm.regret), 'uniform', 'The fixed-budget algorithms to run.'),
        budgets: optional(budgets, 'T, the pulls of all arms together: a number, a list or a range.'),
        budgets_per_arm: optional(budgets, 'Instead of budgets: T over the number of arms.'),
      }),
      'Simple regret at fixed budgets.',
    ),
    pac: optional(
      mapping({
        algorithms: defaulted(oneOrMany(algorithm.pac), 'naive', 'The fixed-confidence algorithms to run.'),
        epsilon: required(
          sweep(number(z.gte(0, 'at least 0.'))),
          'The largest gap that is no failure: a number, a list or a range.',
        ),
        delta: required(
          sweep(between0And1('For 95% confidence, use 0.05.')),
          'The failure rate allowed: a number, a list or a range.',
        ),
        max_pulls: optional(whole(1), 'Where a replicate of an adaptive algorithm is cut off.'),
      }),
      'Failure rates at fixed confidence.',
    ),
    precision: optional(
      between0And1('For 2%, use 0.02.'),
      "The simulation's 95% half-width over the estimate. Default: 0.02.",
    ),
    replicates: optional(replicates, 'Instead of precision: exactly this many per row and instance.'),
    max_replicates: optional(replicates, 'With precision: the most replicates of a row.'),
    method: defaulted(choice(['auto', 'sums', 'pulls', 'importance', 'conditional']), 'auto', 'How to sample.'),
    exact: defaulted(flag, true, 'Whether to compute true values where that is possible.'),
    figures: defaulted(flag, true, 'Whether to draw figures.'),
    per_instance: defaulted(flag, false, 'Whether to add tables with a line per instance.'),
  });
}
