import type { Instances, Source } from '../experiment/experiment.js';
import { oneBestMeans } from '../experiment/one-best.js';
import { greatest } from '../math/logs.js';
import type { Options } from '../options.js';
import type { Categories, FamilyDefinition, FamilySpec } from '../rewards/family.js';
import { families } from '../rewards/index.js';
import { checkMean, listedCategories, listedMeans, meanFault, withSigmas } from './arms.js';
import { check, checkOptions, optionsOf } from './check.js';
import { list, positive } from './fields.js';
import type { InputFiles } from './input-files.js';
import { listOf, Mistake, onlyKey, type Path, unknownKey } from './mistake.js';
import { instanceFields } from './schema.js';
import { placeInSweep, sweepCounts, sweepValues } from './sweep.js';
import type { CheckedEntry } from './types.js';

export interface ResolvedEntry {
  sources: Source[];
  /** The entry, with its defaults filled in. */
  entry: CheckedEntry;
}

const COMMON_KEYS = ['family', ...Object.keys(instanceFields)];
const KEYS_FOR_MEANS = ['means', 'random', 'one_best', 'worst'] as const;
const KEYS_FOR_CATEGORIES = ['values', 'probabilities'] as const;

/** The keys of an entry that say what its arms are, and that this family cannot take. */
export const foreignKeys = (family: FamilyDefinition): readonly string[] =>
  family.means ? KEYS_FOR_CATEGORIES : KEYS_FOR_MEANS;

function familyOptions(entry: CheckedEntry, family: FamilyDefinition, path: Path): Options {
  const takes = ({ options = {} }: FamilyDefinition, key: string) => Object.hasOwn(options, key);
  const given = optionsOf(
    entry,
    COMMON_KEYS.filter((key) => !foreignKeys(family).includes(key)),
  );
  const stray = Object.keys(given).find((key) => !takes(family, key));
  if (stray === undefined) return checkOptions(family.options, given, path);
  const owners = families
    .filter((other) => takes(other, stray) || (COMMON_KEYS.includes(stray) && !foreignKeys(other).includes(stray)))
    .map(({ name }) => name);
  const complaint = owners.length
    ? `does not apply to the ${family.name} family. Remove it, or set family to ${listOf(owners)}.`
    : unknownKey(stray, [...COMMON_KEYS, ...Object.keys(family.options ?? {})]);
  throw new Mistake([...path, stray], complaint);
}

/** `family` says which ends are legal. */
function checkEnds({ low, high }: { low: number; high: number }, family: FamilyDefinition, path: Path): void {
  checkMean(family, low, [...path, 'low']);
  checkMean(family, high, [...path, 'high']);
  if (low >= high) throw new Mistake([...path, 'low'], `is ${low}; it must be below high, which is ${high}.`);
}

function randomInstances(
  random: NonNullable<CheckedEntry['random']>,
  family: FamilyDefinition,
  path: Path,
): Instances[] {
  const { instances: count, low, high, best } = random;
  checkEnds(random, family, path);
  if (best !== undefined) checkMean(family, best, [...path, 'best']);
  const drawn = { kind: 'random', count, low, high, ...(best !== undefined && { best }) } as const;
  return sweepCounts(random.arms, [...path, 'arms']).map((arms) => ({ ...drawn, arms }));
}

function worstInstances(worst: NonNullable<CheckedEntry['worst']>, family: FamilyDefinition, path: Path): Instances[] {
  // The search stays inside an open range, so its ends may be named.
  checkEnds(worst, { ...family, means: family.means && { ...family.means, open: false } }, path);
  return sweepCounts(worst.arms, [...path, 'arms']).map((arms) => ({ kind: 'worst', ...worst, arms }));
}

function oneBestInstances(
  { arms, gap, best }: NonNullable<CheckedEntry['one_best']>,
  family: FamilyDefinition,
  spec: FamilySpec,
  path: Path,
): Instances[] {
  if (best !== undefined) checkMean(family, best, [...path, 'best']);
  else if (family.centre === undefined) {
    throw new Mistake([...path, 'best'], `is missing; the ${family.name} family needs the mean of the best arm.`);
  }
  const gaps = gap === 'worst' ? [gap] : sweepValues(gap, [...path, 'gap']);
  for (const value of gaps) {
    for (const mean of value === 'worst' ? [] : oneBestMeans(spec, value, best)) {
      const fault = meanFault(family, mean);
      if (!fault) continue;
      const complaint = `has the value ${value}, which makes a mean of ${Number(mean.toPrecision(12))}; ${fault} Use a smaller gap.`;
      throw new Mistake(placeInSweep(gap, value, [...path, 'gap']), complaint);
    }
  }
  return sweepCounts(arms, [...path, 'arms']).flatMap((k) =>
    gaps.map((value): Instances => ({ kind: 'one-best', arms: k, gap: value, ...(best !== undefined && { best }) })),
  );
}

/** The least and greatest reward of categorical arms: of the values declared, else of those observed. */
function rewardRange({ values, file }: CheckedEntry, instances: Instances, path: Path): Options {
  const declared = values ?? (file?.counts && Object.values(file.counts));
  let [low, high] = [Infinity, -Infinity];
  const widen = (reward: number) => ([low, high] = [Math.min(low, reward), Math.max(high, reward)]);
  if (declared) declared.forEach(widen);
  else if (instances.kind === 'listed') {
    for (const arms of instances.arms) for (const arm of arms) (arm as Categories).values.forEach(widen);
  }
  if (low === high) throw new Mistake(path, `has no reward other than ${low}; it needs at least two different ones.`);
  return { low, high };
}

/** The σ of each Gaussian arm, if the entry lists them. */
function sigmasOf({ family, sigma, means }: CheckedEntry, path: Path): readonly number[] | undefined {
  if (family !== 'gaussian' || !Array.isArray(sigma)) return undefined;
  if (means) return check(list(positive), sigma, [...path, 'sigma']);
  throw new Mistake([...path, 'sigma'], 'is a list, which goes only with means. Give one number for all arms.');
}

async function instancesOf(
  entry: CheckedEntry,
  family: FamilyDefinition,
  spec: FamilySpec,
  files: InputFiles,
  path: Path,
): Promise<Instances[]> {
  const key = onlyKey(entry, family.means ? [...KEYS_FOR_MEANS, 'file'] : ['probabilities', 'file'], path);
  const at = [...path, key];
  if (entry.means) {
    const arms = withSigmas(listedMeans(entry.means, family, at), sigmasOf(entry, path), [...path, 'sigma']);
    if (typeof arms[0] === 'object') spec.unequalSpread = true;
    return [{ kind: 'listed', arms: [arms] }];
  }
  if (entry.random) return randomInstances(entry.random, family, at);
  if (entry.worst) return worstInstances(entry.worst, family, at);
  if (entry.one_best) return oneBestInstances(entry.one_best, family, spec, at);
  if (!entry.file) return [{ kind: 'listed', arms: [listedCategories(entry, path)] }];
  onlyKey(entry, ['file', 'values'], path);
  const { readInstances } = await import('./data/instances.js');
  return [await readInstances(entry.file, family, files, at)];
}

export const nameOf = ({ name, family }: CheckedEntry): string => name ?? family;

export async function resolveEntry(entry: CheckedEntry, files: InputFiles, path: Path): Promise<ResolvedEntry> {
  const family = families.find(({ name }) => name === entry.family) as FamilyDefinition;
  const sigmas = sigmasOf(entry, path);
  const options = familyOptions(sigmas ? { ...entry, sigma: greatest(sigmas) } : entry, family, path);
  const minimize = entry.minimize ?? entry.file?.minimize ?? false;
  if (minimize !== (entry.file?.minimize ?? minimize)) {
    throw new Mistake(
      [...path, 'file', 'minimize'],
      `is ${!minimize}, but the entry says ${minimize}. Remove one of them.`,
    );
  }
  const spec: FamilySpec = { name: family.name, options, minimize };
  const all = await instancesOf(entry, family, spec, files, path);
  if (!family.means) spec.options = { ...options, ...rewardRange(entry, all[0], path) };
  const name = nameOf(entry);
  const budgets = entry.budgets && sweepCounts(entry.budgets, [...path, 'budgets']);
  return {
    sources: all.map((instances) => ({ name, family: spec, instances, ...(budgets && { budgets }) })),
    entry: { ...entry, name, ...options, ...(sigmas && { sigma: sigmas }), minimize },
  };
}
