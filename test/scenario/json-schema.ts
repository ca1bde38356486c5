import * as z from 'zod/mini';
import { algorithms } from '../../src/algorithms/index.js';
import type { Goal } from '../../src/experiment/experiment.js';
import type { FamilyDefinition } from '../../src/rewards/family.js';
import { families } from '../../src/rewards/index.js';
import {
  described,
  type Field,
  mapping,
  oneOrMany,
  openMapping,
  optional,
  optionFields,
  positive,
} from '../../src/scenario/fields.js';
import {
  algorithmFields,
  DEFAULT_FAMILY,
  instanceFields,
  partFields,
  scenarioSchema,
} from '../../src/scenario/schema.js';
import { foreignKeys } from '../../src/scenario/sources.js';

function instanceOf(family: FamilyDefinition): Field {
  const name = z.literal(family.name);
  return mapping({
    family: described(family.name === DEFAULT_FAMILY ? z.optional(name) : name, family.about),
    ...Object.fromEntries(Object.entries(instanceFields).filter(([key]) => !foreignKeys(family).includes(key))),
    ...optionFields(family.options),
    ...(family.name === 'gaussian' && {
      sigma: optional(oneOrMany(positive), 'The σ of all arms, or of each. Default: 1.'),
    }),
  });
}

function algorithmFor(goal: Goal): Field {
  const builtIn = algorithms
    .filter((algorithm) => algorithm.goal === goal)
    .flatMap(({ name, about = name, options }) => {
      const named = described(z.literal(name), about);
      const sweeps = Object.entries(optionFields(options)).map(([key, one]) => [key, z.optional(oneOrMany(one))]);
      return [named, mapping({ name: named, ...algorithmFields, ...Object.fromEntries(sweeps) })];
    });
  const parts = { ...partFields, ...algorithmFields };
  const own = Object.entries(partFields).map(([key, part]) => openMapping({ ...parts, [key]: z.nonoptional(part) }));
  return z.union([...builtIn, ...own]);
}

/** The JSON Schema with which editors complete and check scenario files. */
export function scenarioJsonSchema(): object {
  const schema = scenarioSchema(z.union(families.map(instanceOf)), {
    regret: algorithmFor('regret'),
    pac: algorithmFor('pac'),
  });
  return { title: 'bestarm scenario', ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7', reused: 'ref' }) };
}
