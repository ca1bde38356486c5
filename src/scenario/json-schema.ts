import * as z from 'zod/mini';
import { algorithms } from '../algorithms/index.js';
import type { Goal } from '../experiment/experiment.js';
import type { FamilyDefinition } from '../rewards/family.js';
import { families } from '../rewards/index.js';
import { described, type Field, mapping, optionFields } from './fields.js';
import { algorithmFields, DEFAULT_FAMILY, instanceFields, moduleField, scenarioSchema } from './schema.js';
import { foreignKeys } from './sources.js';

function instanceOf(family: FamilyDefinition): Field {
  const name = z.literal(family.name);
  return mapping({
    family: described(family.name === DEFAULT_FAMILY ? z.optional(name) : name, family.about),
    ...Object.fromEntries(Object.entries(instanceFields).filter(([key]) => !foreignKeys(family).includes(key))),
    ...optionFields(family.options),
  });
}

function algorithmFor(goal: Goal): Field {
  const builtIn = algorithms
    .filter((algorithm) => algorithm.goal === goal)
    .flatMap(({ name, about = name, options }) => {
      const named = described(z.literal(name), about);
      return [named, mapping({ name: named, ...algorithmFields, ...optionFields(options) })];
    });
  return z.union([...builtIn, mapping({ module: moduleField, ...algorithmFields }, z.looseObject)]);
}

/** The JSON Schema with which editors complete and check scenario files. */
export function scenarioJsonSchema(): object {
  const schema = scenarioSchema(z.union(families.map(instanceOf)), {
    regret: algorithmFor('regret'),
    pac: algorithmFor('pac'),
  });
  return { title: 'bestarm scenario', ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7', reused: 'ref' }) };
}
