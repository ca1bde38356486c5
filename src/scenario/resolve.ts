import * as z from 'zod/mini';
import { InputError } from '../errors.js';
import type { Experiment } from '../experiment/experiment.js';
import { families } from '../rewards/index.js';
import { chooseAlgorithms } from './algorithms.js';
import { check } from './check.js';
import { checkLineCount, checkRowCount, checkRows } from './feasibility.js';
import { choice, mapping, text } from './fields.js';
import { type Input, InputFiles } from './input-files.js';
import { firstRepeat, keyPath, Mistake, onlyKey, type Place, show } from './mistake.js';
import { parseNumber } from './numeric-text.js';
import { algorithmFields, DEFAULT_FAMILY, instanceFields, scenarioSchema } from './schema.js';
import { nameOf, type ResolvedEntry, resolveEntry } from './sources.js';
import { sweepCounts, sweepValues } from './sweep.js';
import type { Scenario, Sweep } from './types.js';

export interface Resolved {
  experiment: Experiment;
  /** The scenario with its defaults filled in, for the manifest. */
  scenario: object;
  figures: boolean;
  /** The scenario file, the data files, and the users' modules with their local imports. */
  inputs: Input[];
}

type Checked = Scenario & Required<Pick<Scenario, 'method' | 'exact' | 'figures' | 'per_instance'>> & { seed: string };

const family = z._default(choice(families.map(({ name }) => name)), DEFAULT_FAMILY);
const algorithm = z.union([
  text,
  mapping({ name: z.optional(text), module: z.optional(text), ...algorithmFields }, z.looseObject),
]);
const schema = scenarioSchema(mapping({ family, ...instanceFields }, z.looseObject), {
  regret: algorithm,
  pac: algorithm,
});

/** 7, "7" and 7.0 are one seed. Digits that a double would lose stay as they were typed. */
function canonicalSeed(seed: string): string {
  const value = parseNumber(seed);
  return Number.isSafeInteger(value) ? String(value) : seed;
}

function sizingOf({ replicates, precision, max_replicates: maxReplicates }: Scenario): Experiment['sizing'] {
  if (replicates === undefined) return { precision: precision ?? 0.02, ...(maxReplicates && { maxReplicates }) };
  onlyKey({ replicates, precision, max_replicates: maxReplicates }, ['replicates', 'precision', 'max_replicates'], []);
  return { replicates };
}

async function resolveEntries({ instances }: Scenario, files: InputFiles): Promise<ResolvedEntry[]> {
  const names = instances.map(nameOf);
  const repeat = firstRepeat(names);
  if (repeat >= 0) {
    throw new Mistake(
      ['instances', repeat, 'name'],
      `is ${show(names[repeat])}, like an earlier entry's. Give each its own name.`,
    );
  }
  const entries: ResolvedEntry[] = [];
  for (const [i, entry] of instances.entries()) entries.push(await resolveEntry(entry, files, ['instances', i]));
  return entries;
}

async function resolveChecked(scenario: Checked, files: InputFiles): Promise<Resolved> {
  const { regret, pac, method, exact, figures, per_instance: perInstance } = scenario;
  if (!regret && !pac)
    throw new Mistake([], 'needs regret, pac or both. For a start, add regret: { budgets: [100, 1000] }.');
  const budgetKey = regret ? onlyKey(regret, ['budgets', 'budgets_per_arm'], ['regret']) : 'budgets';
  const sizing = sizingOf(scenario);
  checkRowCount(scenario);

  const entries = await resolveEntries(scenario, files);
  const chosen = {
    regret: await chooseAlgorithms(regret?.algorithms ?? [], 'regret', files),
    pac: await chooseAlgorithms(pac?.algorithms ?? [], 'pac', files),
  };
  const seed = canonicalSeed(scenario.seed);
  const sources = entries.flatMap((entry) => entry.sources);
  const experiment: Experiment = { seed, sources, sizing, method, exact, perInstance };
  const filled = { ...scenario, seed, instances: entries.map(({ entry }) => entry) };
  if ('precision' in sizing) filled.precision = sizing.precision;
  if (regret) {
    experiment.regret = {
      algorithms: chosen.regret.map(({ spec }) => spec),
      budgets: sweepCounts(regret[budgetKey] as Sweep, ['regret', budgetKey]),
      perArm: budgetKey === 'budgets_per_arm',
    };
    filled.regret = { ...regret, algorithms: chosen.regret.map(({ entry }) => entry) };
  }
  if (pac) {
    experiment.pac = {
      algorithms: chosen.pac.map(({ spec }) => spec),
      epsilons: sweepValues(pac.epsilon, ['pac', 'epsilon']),
      deltas: sweepValues(pac.delta, ['pac', 'delta']),
      ...(pac.max_pulls && { maxPulls: pac.max_pulls }),
    };
    filled.pac = { ...pac, algorithms: chosen.pac.map(({ entry }) => entry) };
  }
  checkLineCount(experiment);
  checkRows(experiment, filled, [...chosen.regret, ...chosen.pac], entries);
  return { experiment, scenario: filled, figures, inputs: files.inputs };
}

/** Checks a scenario and reads its files, which are relative to `directory`. `place` names a key in messages. */
export async function resolveScenario(
  scenario: unknown,
  { directory = '.', place = keyPath }: { directory?: string; place?: Place } = {},
): Promise<Resolved> {
  try {
    return await resolveChecked(check<Checked>(schema, scenario, []), new InputFiles(directory));
  } catch (error) {
    throw error instanceof Mistake ? new InputError(`${await place(error.path)} ${error.complaint}`) : error;
  }
}
