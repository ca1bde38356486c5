import type { Instances, Source } from '../experiment/experiment.js';
import { oneBestMeans } from '../experiment/one-best.js';
import type { Options } from '../options.js';
import type { Categories, FamilyDefinition, FamilySpec } from '../rewards/family.js';
import { families } from '../rewards/index.js';
import { checkMean, listedCategories, listedMeans, meanFault } from './arms.js';
import { checkOptions, optionsOf } from './check.js';
import type { InputFiles } from './input-files.js';
import { listOf, Mistake, onlyKey, type Path, unknownKey } from './mistake.js';
import { instanceFields } from './schema.js';
import { placeInSweep, sweepCounts, sweepValues } from './sweep.js';
import type { InstanceEntry } from './types.js';

export interface ResolvedEntry {
  sources: Source[];
  /** The entry, with its defaults filled in. */
  entry: InstanceEntry;
}

const COMMON_KEYS = ['family', ...Object.keys(instanceFields)];
const KEYS_FOR_MEANS = ['means', 'random', 'one_best'] as const;
const KEYS_FOR_CATEGORIES = ['values', 'probabilities'] as const;

/** The keys of an entry that say what its arms are, and that this family cannot take. */
export const foreignKeys = (family: FamilyDefinition): readonly string[] =>
  family.means ? KEYS_FOR_CATEGORIES : KEYS_FOR_MEANS;

function familyOptions(entry: InstanceEntry, family: FamilyDefinition, path: Path): Options {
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

function randomInstances(
  random: NonNullable<InstanceEntry['random']>,
  family: FamilyDefinition,
  path: Path,
): Instances {
  const { instances: count, arms, low, high } = random as Required<typeof random>;
  checkMean(family, low, [...path, 'low']);
  checkMean(family, high, [...path, 'high']);
  if (low >= high) throw new Mistake([...path, 'low'], `is ${low}; it must be below high, which is ${high}.`);
  return { kind: 'random', count, arms, low, high };
}

function oneBestInstances(
  { arms, gap, best }: NonNullable<InstanceEntry['one_best']>,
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
function rewardRange({ values, file }: InstanceEntry, instances: Instances, path: Path): Options {
  const declared = values ?? (file?.counts && Object.values(file.counts));
  const observed = () =>
    instances.kind === 'listed' ? (instances.arms.flat() as Categories[]).map((arm) => arm.values) : [];
  let [low, high] = [Infinity, -Infinity];
  for (const rewards of declared ? [declared] : observed()) {
    for (const reward of rewards) [low, high] = [Math.min(low, reward), Math.max(high, reward)];
  }
  if (low === high) throw new Mistake(path, `has no reward other than ${low}; it needs at least two different ones.`);
  return { low, high };
}

async function instancesOf(
  entry: InstanceEntry,
  family: FamilyDefinition,
  spec: FamilySpec,
  files: InputFiles,
  path: Path,
): Promise<Instances[]> {
  const key = onlyKey(entry, family.means ? [...KEYS_FOR_MEANS, 'file'] : ['probabilities', 'file'], path);
  const at = [...path, key];
  if (entry.means) return [{ kind: 'listed', arms: [listedMeans(entry.means, family, at)] }];
  if (entry.random) return [randomInstances(entry.random, family, at)];
  if (entry.one_best) return oneBestInstances(entry.one_best, family, spec, at);
  if (!entry.file) return [{ kind: 'listed', arms: [listedCategories(entry, path)] }];
  onlyKey(entry, ['file', 'values'], path);
  const { readInstances } = await import('./data/instances.js');
  return [await readInstances(entry.file, family, files, at)];
}

export const nameOf = ({ name, family }: InstanceEntry): string => name ?? (family as string);

export async function resolveEntry(entry: InstanceEntry, files: InputFiles, path: Path): Promise<ResolvedEntry> {
  const family = families.find(({ name }) => name === entry.family) as FamilyDefinition;
  const options = familyOptions(entry, family, path);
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
  return {
    sources: all.map((instances) => ({ name, family: spec, instances })),
    entry: { ...entry, name, ...options, minimize },
  };
}
