import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../errors.js';
import type { AlgorithmSpec, AnyAlgorithm } from './algorithm.js';
import { algorithms } from './index.js';

const OWN_FILES = fileURLToPath(new URL('../..', import.meta.url));

/** `file:line` of the innermost call in a user's own code, else the module's path. */
export function placeOf(error: unknown, path: string): string {
  const stack = (error instanceof Error && error.stack) || '';
  const frames = [...stack.matchAll(/^\s+at (?:async )?(?:.*? \()?(file:.+?|\/.+?|[A-Z]:\\.+?):(\d+):\d+\)?$/gm)];
  const places = frames.map(([, file, line]) => `${file.startsWith('file:') ? fileURLToPath(file) : file}:${line}`);
  const isUsers = (place: string): boolean =>
    place.startsWith(path) || !(place.startsWith(OWN_FILES) || place.includes('node_modules'));
  return places.find(isUsers) ?? path;
}

function faultIn(algorithm: Record<string, unknown> | undefined): string | undefined {
  if (typeof algorithm !== 'object' || algorithm === null) return 'has no algorithm as its default export';
  if (typeof algorithm.name !== 'string') return 'gives its algorithm no name';
  if (algorithm.goal !== 'regret' && algorithm.goal !== 'pac') return `has the goal ${algorithm.goal}`;
  if (typeof (algorithm.prepare ?? algorithm.pullsPerArm) !== 'function') return 'has no prepare function';
  return undefined;
}

/** A user's algorithm from a .ts, .js or .mjs file, with no build step. */
export async function loadModule(path: string): Promise<AnyAlgorithm> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(pathToFileURL(path).href, {
    // The default wraps each import in a proxy, which makes hot calls ten times slower.
    interopDefault: false,
    moduleCache: false,
    alias: { 'bestarm/toolkit': fileURLToPath(new URL('toolkit/index.js', import.meta.url)) },
  });
  let exported: Record<string, unknown>;
  try {
    const module = await jiti.import<{ default?: typeof exported }>(path);
    exported = module.default ?? module;
  } catch (error) {
    throw new InputError(`${placeOf(error, path)}: could not be loaded: ${messageOf(error).replace(/\s*\n\s*/g, ' ')}`);
  }
  const fault = faultIn(exported);
  if (fault) {
    throw new InputError(`${path} ${fault}. Write: export default { name, goal: 'regret' or 'pac', prepare() {…} }.`);
  }
  return exported as unknown as AnyAlgorithm;
}

export const builtIn = ({ name, module }: AlgorithmSpec): AnyAlgorithm | undefined =>
  module ? undefined : algorithms.find((algorithm) => algorithm.name === name);

export const loadAlgorithm = async (spec: AlgorithmSpec): Promise<AnyAlgorithm> =>
  spec.module ? loadModule(spec.module.path) : (builtIn(spec) as AnyAlgorithm);
