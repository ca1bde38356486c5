import type { AlgorithmSpec, AnyAlgorithm } from '../algorithms/algorithm.js';
import { algorithms } from '../algorithms/index.js';
import { loadModule } from '../algorithms/load.js';
import { InputError } from '../errors.js';
import type { Goal } from '../experiment/experiment.js';
import type { Options } from '../options.js';
import { checkOptions, optionsOf } from './check.js';
import { choiceRule, spelling } from './fields.js';
import type { InputFiles } from './input-files.js';
import { firstRepeat, itemsOf, Mistake, onlyKey, type Path, show, unknownKey } from './mistake.js';
import { moduleDigest } from './module-digest.js';
import type { AlgorithmEntry, OneOrMany } from './types.js';

export interface ChosenAlgorithm {
  spec: AlgorithmSpec;
  algorithm: AnyAlgorithm;
  /** The entry, with its defaults filled in. */
  entry: AlgorithmEntry;
  path: Path;
}

const COMMON_KEYS = ['name', 'module', 'label', 'sigma'];
const BUILT_IN_NAMES = algorithms.map(({ name }) => name);
const MODULE_FILE = /\.[cm]?[jt]s$/;

function builtIn(name: string, goal: Goal, path: Path): { algorithm: AnyAlgorithm; module?: undefined } {
  const meant = spelling(name, BUILT_IN_NAMES);
  const algorithm = algorithms.find((known) => known.name === meant);
  if (algorithm) return { algorithm };
  const names = algorithms.filter((known) => known.goal === goal).map((known) => known.name);
  throw new Mistake(path, `is ${show(name)}; it must be ${choiceRule(name, names)}`);
}

async function usersOwn(file: string, files: InputFiles, at: Path) {
  const refuse = (reason: string) => new Mistake(at, `is ${show(file)}. ${reason}`);
  if (!MODULE_FILE.test(file)) throw refuse('It must be a .ts, .js or .mjs file.');
  const path = files.locate(file);
  const digest = await moduleDigest(path, files, refuse);
  const algorithm = await loadModule(path).catch((error) => {
    throw error instanceof InputError ? refuse(error.message) : error;
  });
  return { algorithm, module: { path, digest } };
}

/** Options reach the workers and the manifest as JSON, which has no NaN and no functions. */
function checkPlain(value: unknown, path: Path): void {
  if (typeof value === 'object') {
    for (const [key, item] of Object.entries(value ?? {})) checkPlain(item, [...path, key]);
  } else if (typeof value !== 'string' && typeof value !== 'boolean' && !Number.isFinite(value)) {
    throw new Mistake(path, `is ${show(value)}; it must be a finite number, text, true, false, a list or a mapping.`);
  }
}

function chooseOptions({ name, options: specs }: AnyAlgorithm, entry: AlgorithmEntry, path: Path): Options {
  const given = optionsOf(entry, COMMON_KEYS);
  let options = given;
  if (entry.module && !specs) checkPlain(given, path);
  else {
    const known = Object.keys(specs ?? {});
    const stray = Object.keys(given).find((key) => !known.includes(key));
    if (stray)
      throw new Mistake([...path, stray], unknownKey(stray, [...known, 'label', 'sigma'], `an option of ${name}`));
    options = checkOptions(specs, given, path);
  }
  const all = entry.sigma === undefined ? options : { ...options, sigma: entry.sigma };
  return Object.fromEntries(Object.entries(all).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function defaultLabel({ name, options: specs }: AnyAlgorithm, options: Options): string {
  const changed = Object.entries(options)
    .filter(([key, value]) => value !== specs?.[key]?.default)
    .map(([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return changed.length ? `${name}(${changed.join(', ')})` : name;
}

async function choose(
  item: string | AlgorithmEntry,
  goal: Goal,
  files: InputFiles,
  path: Path,
): Promise<ChosenAlgorithm> {
  const entry: AlgorithmEntry =
    typeof item !== 'string' ? item : MODULE_FILE.test(item) ? { module: item } : { name: item };
  const key = onlyKey(entry, ['name', 'module'], path);
  const at = entry === item ? [...path, key] : path;
  const { algorithm, module } =
    key === 'name' ? builtIn(entry.name as string, goal, at) : await usersOwn(entry.module as string, files, at);
  if (algorithm.goal !== goal) {
    throw new Mistake(
      at,
      `is ${show(entry[key])}, whose goal is ${algorithm.goal}, not ${goal}. List it under ${algorithm.goal}.`,
    );
  }
  const options = chooseOptions(algorithm, entry, path);
  const label = entry.label ?? defaultLabel(algorithm, options);
  const spec = { label, name: algorithm.name, options, ...(module && { module }) };
  return { spec, algorithm, entry: { [key]: entry[key], label, ...options }, path };
}

export async function chooseAlgorithms(
  items: OneOrMany<string | AlgorithmEntry>,
  goal: Goal,
  files: InputFiles,
): Promise<ChosenAlgorithm[]> {
  const chosen: ChosenAlgorithm[] = [];
  for (const [item, path] of itemsOf(items, [goal, 'algorithms'])) chosen.push(await choose(item, goal, files, path));
  const repeat = chosen[firstRepeat(chosen.map(({ spec }) => spec.label))];
  if (repeat)
    throw new Mistake(repeat.path, `is a second ${show(repeat.spec.label)}. Remove it, or give it its own label.`);
  return chosen;
}
