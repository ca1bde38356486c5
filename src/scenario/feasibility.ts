import {
  describeRow,
  type Experiment,
  instanceCount,
  mostArms,
  type Row,
  rowAt,
  rowCount,
} from '../experiment/experiment.js';
import { refusal } from '../experiment/feasible.js';
import type { ChosenAlgorithm } from './algorithms.js';
import { sum } from './arms.js';
import { LIMITS, showLimit } from './limits.js';
import { Mistake, type Path } from './mistake.js';
import type { ResolvedEntry } from './sources.js';
import { placeInSweep, sweepSize } from './sweep.js';
import type { Scenario } from './types.js';

/** From the sizes of the sweeps alone, so that a huge one is never expanded. */
export function checkRowCount({ instances, regret, pac }: Scenario): void {
  const size = (...sweeps: unknown[]) => sweeps.reduce<number>((product, sweep) => product * sweepSize(sweep), 1);
  const sources = sum(instances.map(({ one_best }) => size(one_best?.arms, one_best?.gap)));
  const regretRows = regret ? size([regret.algorithms].flat(), regret.budgets, regret.budgets_per_arm) : 0;
  const pacRows = pac ? size([pac.algorithms].flat(), pac.epsilon, pac.delta) : 0;
  const rows = sources * (regretRows + pacRows);
  if (rows <= LIMITS.rows) return;
  throw new Mistake(
    [],
    `asks for ${rows} rows; the limit is ${showLimit(LIMITS.rows)}. Sweep fewer values, or split it.`,
  );
}

export function checkLineCount(experiment: Experiment): void {
  const { sources, perInstance } = experiment;
  const lines = (rowCount(experiment) / sources.length) * sum(sources.map(instanceCount));
  if (!perInstance || lines <= LIMITS.perInstanceLines) return;
  const limit = showLimit(LIMITS.perInstanceLines);
  throw new Mistake(
    ['per_instance'],
    `asks for ${lines} lines; the limit is ${limit}. Turn it off, or use fewer instances or rows.`,
  );
}

function placeOfBudget({ budget, source }: Row, { regret }: Scenario): Path {
  if (regret?.budgets) return placeInSweep(regret.budgets, budget, ['regret', 'budgets']);
  return placeInSweep(regret?.budgets_per_arm, budget / mostArms(source), ['regret', 'budgets_per_arm']);
}

/** Refuses the first row that cannot run, at the key that is to blame. */
export function checkRows(
  experiment: Experiment,
  scenario: Scenario,
  chosen: ChosenAlgorithm[],
  entries: ResolvedEntry[],
): void {
  const bySpec = new Map(chosen.map((choice) => [choice.spec, choice]));
  for (let index = 0, rows = rowCount(experiment); index < rows; index++) {
    const row = rowAt(experiment, index);
    const { algorithm, path } = bySpec.get(row.algorithm) as ChosenAlgorithm;
    const refused = refusal(row, algorithm);
    if (!refused) continue;
    const instance = ['instances', entries.findIndex(({ sources }) => sources.includes(row.source))];
    const places: Record<typeof refused.about, Path> = {
      budget: row.goal === 'regret' ? placeOfBudget(row, scenario) : path,
      epsilon: placeInSweep(scenario.pac?.epsilon, row.epsilon, ['pac', 'epsilon']),
      algorithm: path,
      method: ['method'],
      instance,
      gap: [...instance, 'one_best', 'gap'],
    };
    throw new Mistake(places[refused.about], `rules out ${describeRow(row)}: ${refused.reason}`);
  }
}
