import { dirname } from 'node:path';
import { InputError } from '../errors.js';
import { InputFiles } from './input-files.js';
import { LIMITS } from './limits.js';
import { keyPath, type Place } from './mistake.js';
import { type Resolved, resolveScenario } from './resolve.js';

/** Reads and checks a YAML or JSON scenario file. */
export async function loadScenario(path: string, { seed }: { seed?: string } = {}): Promise<Resolved> {
  const files = new InputFiles('.');
  const text = await files.readText(path, LIMITS.scenarioBytes, (reason) => new InputError(reason));
  const { parseScenario } = await import('./document.js');
  const { value, lineOf } = parseScenario(text, path);
  const overridden = seed !== undefined && value?.constructor === Object;
  const place: Place = (keys) =>
    overridden && keys[0] === 'seed' ? '--seed' : `${path}:${lineOf(keys)}: ${keyPath(keys)}`;
  const resolved = await resolveScenario(overridden ? { ...value, seed } : value, { directory: dirname(path), place });
  return { ...resolved, inputs: [...files.inputs, ...resolved.inputs] };
}
